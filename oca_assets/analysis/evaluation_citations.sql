-- An evaluation's rows, with the citation indicators of the period's last year and the graph's
-- scores over the whole period, where the home has them.
FROM {{ rows }} AS evaluated
{% if indicators is not none %}
LEFT JOIN (
    SELECT journal_id, citing_year AS last_year,
        {% for column in indicator_columns %}{{ column.name | name }}, {% endfor %}
    FROM {{ indicators }}
) USING (journal_id, last_year)
{% endif %}
{% if graph_scores is not none %}
LEFT JOIN (
    SELECT journal_id,
        {% for column in score_columns %}
        pooled_mean({{ column.name | name }}, journal_publications_count) AS {{ column.name | name }},
        {% endfor %}
        100 * sum(self_links_count) / nullif(sum(links_count), 0) AS period_self_citation_pct
    FROM {{ graph_scores }} GROUP BY journal_id
) USING (journal_id)
{% endif %}
