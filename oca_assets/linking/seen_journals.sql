-- Every journal in the snapshot, as its latest work describes it, with all the ISSNs seen for it.
WITH forms AS (
    SELECT journal, max(coalesce(publication_year, 0)) AS last_year
    FROM (SELECT unnest(journals) AS journal, publication_year FROM {{ live_works }})
    GROUP BY journal
)
SELECT
    journal.number AS number,
    max({last_year: last_year, journal: journal}).journal AS journal,
    as_set(flatten(list(journal.issns))) AS issns
FROM forms
GROUP BY journal.number
