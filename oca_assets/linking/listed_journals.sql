-- The rows of the journal lists, under each of the `journals` that they name and each year that they
-- hold for ("Journals" in docs/method.md). The row with the lowest `precedence` speaks first.
WITH names AS (
    SELECT DISTINCT journal_id AS named_journal,
        unnest(list_concat([journal_id], journal_other_ids, journal_issns)) AS listed_name
    FROM {{ journals }}
),

listed AS (
    SELECT *, unnest(if(journal_id IS NULL, journal_issns, [journal_id])) AS listed_name
    FROM {{ workbook }}
)

SELECT * EXCLUDE (named_journal, listed_name) REPLACE (
        named_journal AS journal_id,
        unnest(if(publication_year IS NULL, {{ years }}::INTEGER[], [publication_year])) AS publication_year
    ),
    listed.publication_year IS NOT NULL AS is_of_one_year,
    (NOT is_of_one_year, list_number, listed_name <> named_journal, listed_name, listed_as) AS precedence
FROM listed JOIN names USING (listed_name)
