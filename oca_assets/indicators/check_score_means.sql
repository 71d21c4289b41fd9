-- The mean score and mean top weights of all rows with the same `keys`, from their journals' figures.
SELECT {% for key in keys %}{{ key | name }}, {% endfor %} [
    {% for span in periods.spans %}
    mean_of_journals(mncs_{{ span.name }}, journal_publications_count),
    {% for q in periods.percents %}
    mean_of_journals(pp_top_{{ q }}pct_{{ span.name }} / 100, journal_publications_count),
    {% endfor %}
    {% endfor %}
] AS means
FROM {{ scores }}
GROUP BY ALL
