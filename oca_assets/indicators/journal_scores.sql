-- A journal's rows of one year, in all the categories of a level, are one unit.
WITH sizes AS (
    SELECT journal_id, publication_year, count(*) AS journal_publications_count,
        max(is_journal_oa) AS is_journal_oa, max(is_multilingual) AS is_journal_multilingual
    FROM {{ rows }} GROUP BY ALL
)
SELECT *,
    {{ level }} AS category_level,
    {{ reference_set }} AS reference_set,
    flag(journal_publications_count >= {{ min_publications }}) AS is_comparable,
    {% include "indicators/completeness.sql" %}
FROM sizes
JOIN {{ scores }} USING (journal_id, publication_year)
JOIN {{ journals }} USING (journal_id, publication_year)
