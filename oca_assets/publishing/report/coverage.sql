-- A journal's coverage in one year. The table has a row for each set of collections that its articles are in.
SELECT position, publication_year AS year,
    json_array(
        sum(articles_count)::BIGINT, sum(matched_count)::BIGINT,
        shown(100 * sum(found_count) / sum(articles_count)),
        {% for reason in reasons %}
        sum({{ ('unmatched_' ~ reason ~ '_count') | name }})::BIGINT,
        {% endfor %}
    ) AS figures
FROM {{ coverage }} JOIN {{ directory }} USING (journal_key)
GROUP BY position, publication_year
