-- Each entity's outputs in each category.
WITH counts AS (
    SELECT entity_number, category, count(*) AS outputs_count,
        {% if amount %}sum({{ amount | name }}) AS {{ amount | name }}{% endif %}

    FROM {{ bridge }} JOIN {{ placed }} USING (output_number)
    GROUP BY entity_number, category
)
FROM counts
JOIN {{ categories }} USING (category)
JOIN (SELECT * EXCLUDE (outputs_count) FROM {{ keys }}) USING (entity_number, publication_year)
