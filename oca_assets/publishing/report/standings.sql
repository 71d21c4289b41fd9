-- A journal's scores over a period, and its rank in one of its categories.
SELECT position, {{ view }} AS view, scielo_collection AS collections, country_code(journal_country) AS country,
    without_openalex_url(category_openalex_id) AS id, category_label AS category,
    publications_in_category_count AS in_category,
    json_array(
        journal_publications_count, is_comparable,
        [
            {% for name in ('mncs', 'pp_top_10pct') %}
            {% for side in ('', '_lower', '_upper') %}shown({{ (name ~ side) | name }}), {% endfor %}
            {% endfor %}
        ],
        rank, ranked_journals_count, quartile, quartile_best, quartile_worst,
        (
            SELECT sum(retracted)::BIGINT FROM {{ retractions }}
            WHERE position = listed.position AND year IN {{ years }}
        )
    ) AS figures
FROM {{ ranked }} JOIN {{ listed }} AS listed USING (journal_id)
JOIN {{ labels }} USING (category_openalex_id)
WHERE category_level = {{ level }}
