-- Every DOI with each of its OMIDs, from Meta and from cells that hold both. A cited DOI that has
-- no OMID stands with NULL.
SELECT doi, omid
FROM (
    SELECT unnest(dois) AS doi, omid
    FROM (SELECT unnest(omids) AS omid, dois FROM {{ records }} WHERE omids IS NOT NULL)
)
UNION
SELECT cited_doi, cited_omid FROM {{ records }} WHERE cited_doi IS NOT NULL
UNION
SELECT citing_doi, citing_omid FROM {{ records }} WHERE citing_doi IS NOT NULL AND citing_omid IS NOT NULL
