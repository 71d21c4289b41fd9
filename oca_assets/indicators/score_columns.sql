{# A row's normalised score and top weights, from its citations and its cohort's figures. #}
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
