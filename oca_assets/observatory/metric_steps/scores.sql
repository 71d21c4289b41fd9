-- What the entities' means are taken of. An output has all of a span's scores or none.
SELECT
    output_number,
    1 AS outputs,
    {% for span in periods.spans %}
    score_{{ span.name }} IS NOT NULL AS scored_{{ span.name }},
    score_{{ span.name }},
    {% for q in percents %}top_{{ q }}pct_{{ span.name }}_weight, {% endfor %}

    {% endfor %}
FROM {{ outputs }}
