-- Who claims which output, by one of the DOIs that count for it.
SELECT DISTINCT output_number, publication_year, orcid_number(orcid) AS person
FROM (SELECT orcid, unnest(dois) AS doi FROM {{ orcid }}) JOIN {{ dois }} USING (doi)
