-- A journal stands in its largest category and in every category that holds at least a fifth of its
-- rows ("The method" in docs/evaluate.md). Of equally large ones, that with the lowest id is the largest.
WITH shares AS (
    SELECT journal_id, category_openalex_id,
        sum(journal_publications_count)::BIGINT AS publications_in_category_count
    FROM {{ metrics }} GROUP BY ALL
),
wholes AS (
    SELECT journal_id, sum(publications_in_category_count) AS n,
        arg_min(
            category_openalex_id,
            (-publications_in_category_count, len(category_openalex_id), category_openalex_id)
        ) AS largest
    FROM shares GROUP BY journal_id
),
names AS (
    SELECT category_openalex_id, arg_max(category_id, publication_year) AS category_id
    FROM {{ metrics }} GROUP BY category_openalex_id
)
SELECT journal_id, category_id, category_openalex_id,
    flag(category_openalex_id = largest) AS is_main_category,
    publications_in_category_count,
    100 * publications_in_category_count / n AS publications_in_category_pct
FROM shares JOIN wholes USING (journal_id) JOIN names USING (category_openalex_id)
WHERE category_openalex_id = largest OR 5 * publications_in_category_count >= n
