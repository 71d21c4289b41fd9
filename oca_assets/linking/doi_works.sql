-- The live works, of any type and year, that have an article's DOI (method: Linking, 1).
WITH wanted AS MATERIALIZED (SELECT DISTINCT unnest(dois) AS doi FROM {{ articles }})
SELECT work_number, doi, 'doi' AS linked_by FROM {{ live_works }} SEMI JOIN wanted USING (doi)
UNION ALL
SELECT work_number, doi, 'location_doi'
FROM (SELECT work_number, unnest(location_dois) AS doi FROM {{ live_works }})
SEMI JOIN wanted USING (doi)
