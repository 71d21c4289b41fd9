-- Each unit's old and new standing, in each category that it has in either.
SELECT
    journal_id,
    coalesce(new.journal_title, old.journal_title) AS journal_title,
    category_openalex_id,
    coalesce(new.category_id, old.category_id) AS category_id,
    greatest(old.is_scielo, new.is_scielo) AS is_scielo,
    {% for side in ('old', 'new') %}
    {% for name in ('mncs', 'rank', 'ranked_journals_count', 'quartile', 'unranked_reason') %}
    {{ side | name }}.{{ name | name }} AS {{ (side ~ '_' ~ name) | name }},
    {% endfor %}
    {% endfor %}
FROM (
    SELECT * REPLACE (coalesce(new_id, journal_id) AS journal_id)
    FROM {{ old }} LEFT JOIN {{ renamed }} ON old_id = journal_id
) AS old
FULL JOIN {{ new }} AS new USING (journal_id, category_openalex_id)
