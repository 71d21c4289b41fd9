-- What an article that no DOI finds is looked up by (method: Linking, 1): each title that is not
-- generic, in each source whose journal has one of its ISSNs, in each year within one of its own.
WITH unfound AS MATERIALIZED (
    FROM {{ articles }}
    ANTI JOIN (
        FROM (SELECT article_id, unnest(dois) AS doi FROM {{ articles }})
        SEMI JOIN {{ doi_works }} USING (doi)
    ) USING (article_id)
),
sources AS (
    SELECT DISTINCT article_id, source_number
    FROM (SELECT article_id, unnest(journal_issns) AS issn FROM unfound)
    JOIN (SELECT source_number, unnest(journal.issns) AS issn FROM {{ identities }}) USING (issn)
)
SELECT article_id, title, source_number, unnest(years_around(publication_year)) AS publication_year
FROM (
    SELECT article_id, publication_year, unnest(telling_titles(titles, generic_titles)) AS title
    FROM unfound
)
JOIN sources USING (article_id)
