SELECT
    work_id,
    journal_id,
    publication_year,
    category_openalex_id,
    is_journal_oa,
    is_multilingual,
    {% for span in periods.spans %}
    normalised_score({{ span.column }}, category_citations_mean{{ span.suffix }}) AS score_{{ span.name }},
    {% for q in periods.percents %}
    top_weight_sum(
        flag({{ span.column }} > top_{{ q }}pct_{{ span.name }}_tie_citations),
        flag({{ span.column }} = top_{{ q }}pct_{{ span.name }}_tie_citations),
        top_{{ q }}pct_{{ span.name }}_tie_weight
    ) AS top_{{ q }}pct_{{ span.name }}_weight,
    {% endfor %}
    {% endfor %}
FROM {{ rows }} JOIN {{ baselines }} USING (publication_year, category_openalex_id)
