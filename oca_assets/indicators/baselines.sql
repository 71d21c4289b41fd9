-- Each cohort's size, and for each span its citations, thresholds and tie weights.
WITH cohorts AS (
    SELECT publication_year, category_openalex_id, count(*) AS n,
        {% for span in periods.spans %}
        sum({{ span.column }})::BIGINT AS category_citations_total{{ span.suffix }},
        list_sort(list({{ span.column }}::INTEGER)) AS {{ span.name }},
        {% endfor %}
    FROM {{ rows }}
    GROUP BY publication_year, category_openalex_id
),
cuts AS (
    SELECT *,
        {% for span in periods.spans %}
        list_reverse({{ span.name }}) AS {{ span.name }}_descending,
        {% for q in periods.percents %}
        -- The lowest count that at least (100 - q)% of the rows do not exceed.
        {{ span.name }}[(n * {{ 100 - q }} + 99) // 100] AS top_{{ q }}pct_{{ span.name }}_tie_citations,
        {% endfor %}
        {% endfor %}
    FROM cohorts
)
SELECT
    publication_year,
    category_openalex_id,
    n AS category_publications_count,
    {% for span in periods.spans %}
    category_citations_total{{ span.suffix }},
    category_citations_total{{ span.suffix }} / n AS category_citations_mean{{ span.suffix }},
    {% for q in periods.percents %}
    {% set top = 'top_%dpct_%s' % (q, span.name) %}
    {% set tie = (top ~ '_tie_citations') | name %}
    percentile_floor({{ span.name }}, (n - 1) * {{ 100 - q }}) + 1
        AS {{ (top ~ '_citations_threshold') | name }},
    {{ tie }},
    tie_weight(
        n, {{ q }},
        list_position({{ span.name }}_descending, {{ tie }}) - 1,
        list_position({{ span.name }}, {{ tie }}) - 1
    ) AS {{ (top ~ '_tie_weight') | name }},
    {% endfor %}
    {% endfor %}
FROM cuts
