-- A journal's coverage in one year. The table has a row for each set of collections that its articles are in.
SELECT position, publication_year AS year, any_value(country) AS country,
    array_to_string(as_set(flatten(list(split(scielo_collection, ';')))), ';') AS collections,
    json_array(
        sum(articles_count)::BIGINT, sum(matched_count)::BIGINT,
        shown(100 * sum(found_count) / nullif(sum(with_doi_count), 0)),
        {% for reason in reasons %}
        sum({{ ('unmatched_' ~ reason ~ '_count') | name }})::BIGINT,
        {% endfor %}
    ) AS figures
FROM {{ coverage }} JOIN {{ directory }} USING (journal_key)
GROUP BY position, publication_year
