-- "Journal indicators" in docs/citations.md: `h5_index` and `links_4y`, from `output_links.sql`.
WITH distribution AS (
    SELECT journal_number, citing_year, links, count(*) AS outputs, sum(links_4y) AS links_4y
    FROM (
        {% for age in range(5) %}
        SELECT journal_number, cited_year + {{ age }} AS citing_year, links_at_{{ age }} AS links,
            {% if age < 4 %} links_4y_at_{{ age }} {% else %} 0 {% endif %} AS links_4y
        FROM {{ outputs }}
        {% if not loop.last %} UNION ALL {% endif %}
        {% endfor %}
    )
    WHERE links > 0
    GROUP BY ALL
)
SELECT journal_number, citing_year,
    max(least(links, outputs_with_as_many))::BIGINT AS h5_index,
    sum(links_4y)::BIGINT AS links_4y
FROM (
    SELECT *,
        sum(outputs) OVER (PARTITION BY journal_number, citing_year ORDER BY links DESC)
            AS outputs_with_as_many
    FROM distribution
)
GROUP BY ALL
