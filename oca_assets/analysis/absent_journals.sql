-- The journals with SciELO articles in the period that are not `listed`. Where all journals are
-- listed, also those of which the input has only a part.
WITH partial AS (
    SELECT journal_id, list(publication_year) AS partial_years, sum(works_count) AS works_count,
        sum(release_works_count) AS release_works_count, max(journal_title) AS journal_title
    FROM {{ period.partial }} GROUP BY journal_id
),
titles AS (
    SELECT journal_id, arg_max(journal_title, publication_year) AS scored_title
    FROM {{ metrics }} SEMI JOIN partial USING (journal_id) GROUP BY journal_id
)
SELECT *,
    coalesce(scielo_title, scored_title, journal_title, without_openalex_url(journal_id)) AS title,
    journal_id IN (SELECT journal_id FROM {{ period.journals }}) AS has_scores,
    {% if period.retractions is none %} NULL {% else %} (
        SELECT sum(retracted_count) FROM {{ period.retractions }} WHERE journal_id = absent.journal_id
    ) {% endif %} AS retracted_count
FROM (
    FROM {{ period.coverage }} FULL JOIN partial USING (journal_id) LEFT JOIN titles USING (journal_id)
    ANTI JOIN {{ listed }} USING (journal_id)
) AS absent
WHERE scielo_articles_count > 0 OR {{ lists_all }} AND (works_count > 0 OR scored_title IS NOT NULL)
ORDER BY title, scielo_issn, journal_id
