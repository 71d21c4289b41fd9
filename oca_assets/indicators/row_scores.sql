-- Each row's normalised score and top weights ("Field-normalised scores" in docs/method.md).
SELECT
    work_id,
    journal_id,
    publication_year,
    category_openalex_id,
    is_journal_oa,
    is_multilingual,
    {% for span in periods.spans %}
    normalised_score({{ span.column }}, expected_{{ span.name }}) AS score_{{ span.name }},
    {% for q in periods.percents %}
    top_weight_sum(
        flag({{ span.column }} > top_{{ q }}pct_{{ span.name }}_tie_citations),
        flag({{ span.column }} = top_{{ q }}pct_{{ span.name }}_tie_citations),
        top_{{ q }}pct_{{ span.name }}_tie_weight
    ) AS top_{{ q }}pct_{{ span.name }}_weight,
    {% endfor %}
    {% endfor %}
FROM {{ rows }} LEFT JOIN {{ figures }} USING (publication_year, category_openalex_id)
