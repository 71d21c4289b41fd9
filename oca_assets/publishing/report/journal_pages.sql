-- Each journal's page: its heading, and the JSON that journal.js draws from.
WITH scores AS (
    SELECT journal_id, json_group_object(category_level, years) AS scores
    FROM (
        SELECT journal_id, category_level, list_sort(list({year: publication_year, row: json_array(
            publication_year, journal_publications_count, is_comparable,
            {% include "publishing/report/figures.sql" %}
        )})).list_transform(lambda each: each.row) AS years
        FROM {{ scores }} SEMI JOIN {{ journals }} USING (journal_id) GROUP BY ALL
    )
    GROUP BY journal_id
),
categories AS (
    SELECT journal_id, json_group_object(category_level, main) AS categories
    FROM (
        SELECT journal_id, category_level, max_by(json_array(name, works), (works, name), 8) AS main
        FROM (
            SELECT journal_id, category_level, arg_max(category_id, publication_year) AS name,
                sum(journal_publications_count)::BIGINT AS works
            FROM {{ metrics }} SEMI JOIN {{ journals }} USING (journal_id)
            GROUP BY journal_id, category_level, category_openalex_id
        )
        GROUP BY ALL
    )
    GROUP BY journal_id
),
coverage AS (
    SELECT journal_id, list(row ORDER BY publication_year) AS coverage
    FROM (
        SELECT journal_id, publication_year, json_array(
            publication_year, sum(articles_count)::BIGINT, sum(matched_count)::BIGINT,
            round(100 * sum(found_count) / nullif(sum(with_doi_count), 0), 1),
            {% for reason in reasons %}
            sum({{ ('unmatched_' ~ reason ~ '_count') | name }})::BIGINT,
            {% endfor %}
        ) AS row
        FROM {{ coverage }} GROUP BY journal_id, publication_year
    )
    GROUP BY journal_id
)
SELECT
    page,
    journal_title AS title,
    [
        'ISSN ' || journal_issn, journal_publisher, journal_country,
        'SciELO ' || replace(scielo_collection, ';', ', '), 'OpenAlex ' || page
    ] AS facts,
    json_object('scores', scores, 'categories', categories, 'coverage', coalesce(coverage, []))::VARCHAR AS data
FROM {{ journals }}
JOIN scores USING (journal_id)
LEFT JOIN categories USING (journal_id)
LEFT JOIN coverage USING (journal_id)
