-- How each journal's MNCS of one year moved. Going from the old figure to the new one, a single
-- thing changes at each step, so the parts add up:
--   old → only the works in both → with their new citations → against the new baselines → new
{% set pairs = (('old', old_rows, old_metrics), ('new', new_rows, new_metrics)) %}
WITH
{% for side, rows, metrics in pairs %}
{{ side | name }} AS (
    SELECT journal_id, work_id, {{ span.column }} AS citations, mean
    FROM {{ rows }}
    JOIN (
        SELECT DISTINCT category_openalex_id, category_citations_mean{{ span.suffix }} AS mean
        FROM {{ metrics }}
    ) USING (category_openalex_id)
),
{% endfor %}
stages AS (
    SELECT
        journal_id,
        count(old.mean) AS old_count,
        count(new.mean) AS new_count,
        count(old.mean + new.mean) AS in_both,
        {% for name, citations, mean, only_both in (
            ('old_mncs', 'old', 'old', false), ('kept', 'old', 'old', true),
            ('recited', 'new', 'old', true), ('rebased', 'new', 'new', true),
            ('new_mncs', 'new', 'new', false),
        ) %}
        mean_over_rows(if(
            {% if only_both %} old.mean + new.mean IS NOT NULL {% else %} true {% endif %},
            normalised_score({{ citations | name }}.citations, {{ mean | name }}.mean), NULL
        )) AS {{ name | name }},
        {% endfor %}
    FROM old FULL JOIN new USING (journal_id, work_id)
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
    coalesce(kept - old_mncs + new_mncs - rebased, change) AS from_works,
    if(change IS NULL, NULL, coalesce(recited - kept, 0)) AS from_citations,
    if(change IS NULL, NULL, coalesce(rebased - recited, 0)) AS from_baseline
FROM stages JOIN titles USING (journal_id)
