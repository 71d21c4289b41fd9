-- How each journal's MNCS of one year moved. Going from the old figure to the new one, a single
-- thing changes at each step, so the parts add up:
--   old → only the works in both → with their new citations → against the new baselines → new
{% set pairs = (('old', old_rows, old_metrics, old_is_scored), ('new', new_rows, new_metrics, new_is_scored)) %}
WITH
{% for side, rows, metrics, is_scored in pairs %}
{{ side | name }} AS (
    SELECT journal_id, work_id, {{ span.column }} AS citations, if({{ is_scored }}, mean, NULL) AS mean
    FROM {{ rows }}
    JOIN (
        SELECT DISTINCT category_openalex_id, category_citations_mean{{ span.suffix }} AS mean
        FROM {{ metrics }}
    ) USING (category_openalex_id)
    -- A fetched home also has a few rows of other journals, which have no figures.
    WHERE journal_id IN (SELECT journal_id FROM {{ metrics }})
),
{% endfor %}
{% set steps = (
    ('old_mncs', 'old', 'old', false), ('kept', 'old', 'old', true), ('recited', 'new', 'old', true),
    ('rebased', 'new', 'new', true), ('new_mncs', 'new', 'new', false),
) %}
scores AS (
    SELECT
        journal_id,
        old.work_id IS NOT NULL AS is_old,
        new.work_id IS NOT NULL AS is_new,
        {% for name, citations, mean, only_both in steps %}
        if({% if only_both %} is_old AND is_new {% else %} true {% endif %},
           normalised_score({{ citations | name }}.citations, {{ mean | name }}.mean), NULL) AS {{ name | name }},
        {% endfor %}
    FROM old FULL JOIN new USING (journal_id, work_id)
),
stages AS (
    SELECT
        journal_id,
        count(*) FILTER (is_old) AS old_count,
        count(*) FILTER (is_new) AS new_count,
        count(*) FILTER (is_old AND is_new) AS in_both,
        -- A journal has an MNCS only if all its rows have a score.
        {% for name, _, mean, only_both in steps %}
        unit_mean(
            scores.{{ name | name }},
            if({% if only_both %}is_old AND is_new{% else %}{{ ('is_' ~ mean) | name }}{% endif %}, 1, NULL)
        ) AS {{ name | name }},
        {% endfor %}
    FROM scores
    GROUP BY journal_id
),
titles AS (
    SELECT journal_id, arg_max(journal_title, (is_new, journal_title)) AS journal_title
    FROM (
        SELECT journal_id, journal_title, false AS is_new FROM {{ old_metrics }}
        UNION SELECT journal_id, journal_title, true FROM {{ new_metrics }}
    )
    GROUP BY journal_id
)
SELECT
    {{ year }} AS publication_year,
    journal_id,
    journal_title,
    old_count,
    new_count,
    new_count - in_both AS works_gained,
    old_count - in_both AS works_lost,
    old_mncs,
    new_mncs,
    new_mncs - old_mncs AS change,
    if(change IS NULL, NULL, coalesce(kept - old_mncs + new_mncs - rebased, change)) AS from_works,
    if(change IS NULL, NULL, coalesce(recited - kept, 0)) AS from_citations,
    if(change IS NULL, NULL, coalesce(rebased - recited, 0)) AS from_baseline
FROM stages JOIN titles USING (journal_id)
