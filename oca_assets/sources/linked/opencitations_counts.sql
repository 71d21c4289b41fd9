-- For each cited work, the different works that cite it. A work that cites itself has no citation
-- by that. A work is a number: its lowest OMID, or a negative hash of its DOI.
WITH citations AS NOT MATERIALIZED (FROM {{ records }} WHERE omids IS NULL),
numbered AS (
    -- Today's Index has only such rows, and they need no join with the DOIs.
    SELECT citing_omid AS citing, cited_omid AS cited
    FROM citations WHERE citing_omid IS NOT NULL AND cited_omid IS NOT NULL
    UNION ALL
    SELECT
        coalesce(citing_omid, citing.work, -1 - (hash(coalesce(citing_doi, citing_other)) >> 1)::BIGINT),
        coalesce(cited_omid, cited.work)
    FROM citations
    LEFT JOIN {{ dois }} AS citing ON citing.doi = citing_doi
    LEFT JOIN {{ dois }} AS cited ON cited.doi = cited_doi
    WHERE citing_omid IS NULL OR cited_omid IS NULL
),
pairs AS (
    SELECT coalesce(a.work, citing) AS citing_work, coalesce(b.work, cited) AS cited_work,
        count(*) AS copies
    FROM numbered
    LEFT JOIN {{ aliases }} AS a ON a.omid = citing
    LEFT JOIN {{ aliases }} AS b ON b.omid = cited
    GROUP BY ALL
)
SELECT
    cited_work AS work,
    count(*) FILTER (citing_work <> cited_work) AS citing_works,
    coalesce(sum(copies) FILTER (citing_work = cited_work), 0)::BIGINT AS of_itself,
    coalesce(sum(copies - 1) FILTER (citing_work <> cited_work), 0)::BIGINT AS repeats
FROM pairs
GROUP BY cited_work
