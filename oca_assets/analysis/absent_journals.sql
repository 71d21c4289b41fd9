-- The `chosen` journals that are not `listed`: those with SciELO articles in the period; where all
-- journals are listed, those of which the input has only a part; and any that a list names.
WITH partial AS (
    SELECT journal_id AS journal_key, list(publication_year) AS partial_years,
        sum(works_count) AS works_count, sum(release_works_count) AS release_works_count
    FROM {{ period.partial }} GROUP BY journal_id
)

SELECT * REPLACE (coalesce(scielo_title, title, without_openalex_url(journal_id)) AS title),
    coalesce(scielo_issn, journal_issns[1]) AS issn,
    journal_id IN (SELECT journal_id FROM {{ period.journals }}) AS has_scores,
    {% if period.retractions is none %} NULL {% else %} (
        SELECT sum(retracted_count) FROM {{ period.retractions }} WHERE journal_id = absent.journal_id
    ) {% endif %} AS retracted_count
FROM (
    FROM {{ chosen }}
    LEFT JOIN (SELECT * EXCLUDE (journal_id) FROM {{ period.coverage }}) USING (journal_key)
    LEFT JOIN partial USING (journal_key)
    ANTI JOIN {{ listed }} USING (journal_id)
) AS absent
WHERE {{ is_named }} OR scielo_articles_count > 0
    OR {{ lists_all }} AND (works_count > 0 OR standing = 0)
ORDER BY coalesce(scielo_title, title), issn, journal_key
