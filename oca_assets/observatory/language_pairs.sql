-- "Languages" in docs/observatory.md: for each journal, how its articles of one kind differ from its
-- others of the same year. A year weighs n₁·n₀ / (n₁ + n₀), which is more the better it can tell.
{% set figures = [] %}
{% for span in spans %}{% set _ = figures.extend(['score_' ~ span.name, 'top_10pct_' ~ span.name ~ '_weight']) %}{% endfor %}
WITH articles AS (
    SELECT outputs.journal_id, outputs.publication_year, COLUMNS('^(score|top_10pct)_'),
        unnest(['english', 'multilingual']) AS comparison,
        unnest([outputs.language = 'en', if(len(languages) > 0, is_multilingual = 1, NULL)]) AS is_of_kind
    FROM {{ outputs }} AS outputs
    JOIN (SELECT article_id, languages, is_multilingual FROM {{ merged }}) USING (article_id)
    WHERE score_all_time IS NOT NULL
),
years AS (
    SELECT comparison, journal_id, publication_year,
        how_many(is_of_kind) AS with_count, how_many(NOT is_of_kind) AS without_count,
        with_count * without_count / (with_count + without_count) AS weight,
        {% for figure in figures %}
        unit_mean({{ figure | name }}, if(is_of_kind, 1, NULL)) AS {{ ('with_' ~ figure) | name }},
        unit_mean({{ figure | name }}, if(NOT is_of_kind, 1, NULL)) AS {{ ('without_' ~ figure) | name }},
        {% endfor %}
    FROM articles
    GROUP BY comparison, journal_id, publication_year
    HAVING with_count > 0 AND without_count > 0
)
SELECT {{ unit }}, openalex_number('S', journal_id) AS member,
    sum(with_count) AS with_count, sum(without_count) AS without_count, stable_sum(years.weight) AS weight,
    {% for figure in figures %}
    unit_mean({{ ('with_' ~ figure) | name }}, years.weight) AS {{ ('with_' ~ figure) | name }},
    unit_mean({{ ('with_' ~ figure) | name }} - {{ ('without_' ~ figure) | name }}, years.weight) AS {{ figure | name }},
    {% endfor %}
FROM years
GROUP BY {{ unit }}, journal_id
