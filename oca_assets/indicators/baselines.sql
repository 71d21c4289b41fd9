-- Each cohort's size, and for each span its citations, thresholds and tie weights.
-- It is all integer arithmetic: in floating point a percentile can land just under a whole number.
WITH counts AS (
    SELECT publication_year, category_openalex_id, span, citations, count(*) AS tied
    FROM (
        SELECT publication_year, category_openalex_id,
            unnest(range({{ shape.spans | length }})) AS span,
            unnest([{% for span in shape.spans %}{{ span.column }}, {% endfor %}]) AS citations
        FROM {{ rows }}
    )
    GROUP BY ALL
),
ranked AS (
    SELECT *,
        (sum(tied) OVER (cohort ORDER BY citations))::BIGINT AS at_most,  -- rows cited this often or less
        (sum(tied) OVER cohort)::BIGINT AS n,
        (sum(tied * citations) OVER cohort)::BIGINT AS total
    FROM counts
    WINDOW cohort AS (PARTITION BY publication_year, category_openalex_id, span)
),
cuts AS (
    SELECT publication_year, category_openalex_id, span, q, n, total,
        -- The percentile's place among the sorted rows, from 0, in hundredths.
        (n - 1) * (100 - q) AS place,
        min(citations) FILTER (at_most > place // 100) AS below,
        coalesce(min(citations) FILTER (at_most > place // 100 + 1), below) AS above,
        -- The lowest count that at least (100 - q)% of the rows do not exceed.
        min({citations: citations, tied: tied, higher: n - at_most})
            FILTER (100 * at_most >= (100 - q) * n) AS tie
    FROM ranked, (SELECT unnest({{ shape.percents }}) AS q)
    GROUP BY publication_year, category_openalex_id, span, q, n, total
),
listed AS (
    SELECT publication_year, category_openalex_id, n,
        list({
            total: total,
            threshold: below + (place % 100) * (above - below) // 100 + 1,
            tie_citations: tie.citations,
            tie_weight: (q * n - 100 * tie.higher) / (100 * tie.tied)
        } ORDER BY span, q) AS cuts
    FROM cuts
    GROUP BY ALL
)
SELECT
    publication_year,
    category_openalex_id,
    n AS category_publications_count,
    {% for span in shape.spans %}
    {% set first = loop.index0 * (shape.percents | length) + 1 %}
    cuts[{{ first }}].total AS category_citations_total{{ span.suffix }},
    cuts[{{ first }}].total / n AS category_citations_mean{{ span.suffix }},
    {% for q in shape.percents %}
    cuts[{{ first + loop.index0 }}].threshold AS top_{{ q }}pct_{{ span.name }}_citations_threshold,
    cuts[{{ first + loop.index0 }}].tie_citations AS top_{{ q }}pct_{{ span.name }}_tie_citations,
    cuts[{{ first + loop.index0 }}].tie_weight AS top_{{ q }}pct_{{ span.name }}_tie_weight,
    {% endfor %}
    {% endfor %}
FROM listed
