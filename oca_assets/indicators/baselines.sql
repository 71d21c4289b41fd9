-- What a row is measured by, from its cohort's distribution of citations: the cohort's mean, the
-- top-q% thresholds ("Indicators" in docs/method.md) and the top weights ("Field-normalised scores").
-- All is in integers up to the last division, so that floors and ceilings are exact.

-- A row for each cohort and span, with its n rows and their citations.
WITH totals AS MATERIALIZED (
    SELECT row_number() OVER () AS id, publication_year, category_openalex_id, span,
        sum(publications_count)::BIGINT AS n,
        sum(citations::HUGEINT * publications_count) AS total
    FROM {{ baselines }}
    GROUP BY publication_year, category_openalex_id, span
),

-- For each number of citations: `rows_at` have it, and `rows_below` have fewer.
distribution AS MATERIALIZED (
    SELECT id, n, citations,
        publications_count AS rows_at,
        sum(rows_at) OVER (PARTITION BY id ORDER BY citations ROWS UNBOUNDED PRECEDING)::BIGINT
            - rows_at AS rows_below
    FROM {{ baselines }} JOIN totals USING (publication_year, category_openalex_id, span)
),
percents AS (FROM unnest({{ periods.percents }}) AS percents (q)),

-- The threshold is the floor of the (100 - q)th percentile, plus 1. With the rows sorted and numbered
-- from 0, the percentile stands at `position`, in hundredths, and is interpolated between the citations
-- of the row before that position and of the row after it.
thresholds AS (
    SELECT id, q,
        min(citations) + (max(citations) - min(citations))::HUGEINT * (position % 100) // 100
            AS percentile_floor,
        try_cast(percentile_floor + 1 AS BIGINT) AS citations_threshold
    FROM (SELECT *, (n - 1) * (100 - q) AS position FROM distribution, percents)
    WHERE rows_below <= (position + 99) // 100 AND position // 100 < rows_below + rows_at
    GROUP BY id, q, position
),

-- The top weights are cut at the lowest count that at least (100 - q)% of the rows do not exceed.
-- The rows at that count share what the rows above it leave of q% of n.
ties AS (
    SELECT id, q,
        citations AS tie_citations,
        n - rows_below - rows_at AS rows_above,
        (q * n - 100 * rows_above) / (100 * rows_at) AS tie_weight
    FROM distribution, percents
    WHERE 100 * rows_below < (100 - q) * n AND (100 - q) * n <= 100 * (rows_below + rows_at)
),

-- Where no year of a span is in the data, nothing is expected of a row and it has no top weight.
spans AS (
    SELECT *, total / n AS mean,
        {% for span, years in scored_years.items() %}
        span = '{{ span }}' AND publication_year BETWEEN {{ years.start }} AND {{ years.stop - 1 }} OR
        {% endfor %} false AS is_scored,
        if(is_scored, mean, NULL) AS expected
    FROM totals
),

-- The rest only turns rows into columns: first the percents, then the spans.
tops AS (
    SELECT id,
        {% for q in periods.percents %}
        max(if(q = {{ q }}, citations_threshold, NULL)) AS citations_threshold_{{ q }},
        max(if(q = {{ q }}, tie_citations, NULL)) AS tie_citations_{{ q }},
        max(if(q = {{ q }}, tie_weight, NULL)) AS tie_weight_{{ q }},
        {% endfor %}
    FROM thresholds JOIN ties USING (id, q)
    GROUP BY id
),
pivoted AS (
    SELECT publication_year, category_openalex_id,
        max(n) AS category_publications_count,
        {% for span in periods.spans %}
        max(if(span = '{{ span.name }}', total, NULL)) AS category_citations_total{{ span.suffix }},
        max(if(span = '{{ span.name }}', mean, NULL)) AS category_citations_mean{{ span.suffix }},
        max(if(span = '{{ span.name }}', expected, NULL)) AS expected_{{ span.name }},
        {% for q in periods.percents %}
        max(if(span = '{{ span.name }}', citations_threshold_{{ q }}, NULL))
            AS top_{{ q }}pct_{{ span.name }}_citations_threshold,
        max(if(span = '{{ span.name }}', tie_citations_{{ q }}, NULL))
            AS top_{{ q }}pct_{{ span.name }}_tie_citations,
        max(if(span = '{{ span.name }}' AND is_scored, tie_weight_{{ q }}, NULL))
            AS top_{{ q }}pct_{{ span.name }}_tie_weight,
        {% endfor %}
        {% endfor %}
    FROM spans JOIN tops USING (id)
    GROUP BY publication_year, category_openalex_id
)
FROM pivoted JOIN (
    SELECT DISTINCT publication_year, category_openalex_id, category_id,
        category_publications_mean, category_publications_median
    FROM {{ baselines }}
) USING (publication_year, category_openalex_id)
