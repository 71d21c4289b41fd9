-- Groups of sources with one ISSN-L and one normalised title (method: OpenAlex works, 3).
WITH named AS (
    SELECT DISTINCT source_number, issns_in(journal.issn_l)[1] AS issn_l, journal.title
    FROM {{ forms }}
),
-- Few sources share an ISSN-L, and only their titles are normalised.
sharing AS MATERIALIZED (
    FROM named WHERE issn_l IS NOT NULL
    QUALIFY count(DISTINCT source_number) OVER (PARTITION BY issn_l) > 1
)
SELECT as_set(list(source_number)) AS members
FROM (SELECT source_number, issn_l, normal_title(title) AS title FROM sharing)
WHERE title <> ''
GROUP BY issn_l, title
HAVING len(members) > 1
