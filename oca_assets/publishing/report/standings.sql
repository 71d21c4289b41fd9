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
        ),
        -- The share is worth a caution only where the category is not most of the journal.
        if(is_main_category = 0 OR publications_in_category_pct < 50, round(publications_in_category_pct, 1), NULL),
        is_main_category, cautions,
        {% if before is none %} NULL {% else %} json_array(shown(old_mncs), old_rank, old_rivals, old_quartile) {% endif %}
    ) AS figures
FROM {{ ranked }} JOIN {{ listed }} AS listed USING (journal_id)
JOIN {{ labels }} USING (category_openalex_id)
LEFT JOIN {{ cautions }} USING (position)
{% if before is not none %}
LEFT JOIN (SELECT DISTINCT journal_id, mncs AS old_mncs FROM {{ before }}) USING (journal_id)
LEFT JOIN (
    SELECT journal_id, category_openalex_id, rank AS old_rank, ranked_journals_count AS old_rivals, quartile AS old_quartile
    FROM {{ before }}
) USING (journal_id, category_openalex_id)
{% endif %}
WHERE category_level = {{ level }}
