-- Each entity's outputs by the values of one column. Outputs that have none are left out.
WITH categories AS MATERIALIZED (
    SELECT (row_number() OVER ())::INTEGER AS category, publication_year, {{ by | name }},
        {% if name %}min({{ name | name }}) AS {{ name | name }}{% endif %}

    FROM {{ outputs }} GROUP BY publication_year, {{ by | name }}
),
counts AS (
    SELECT entity_number, category, count(*) AS outputs_count,
        {% if amount %}
        sum({{ amount | name }})::BIGINT AS {{ amount | name }}
        {% else %}
        how_many(access_class <> 'closed') AS open_count,
        100 * open_count / count(*) AS open_pct,
        sum(citations_openalex)::BIGINT AS citations_openalex
        {% endif %}

    FROM {{ output_entities }}
    JOIN (FROM {{ outputs }} JOIN categories USING (publication_year, {{ by | name }})) USING (output_number)
    GROUP BY entity_number, category
)
FROM counts
JOIN categories USING (category)
JOIN (SELECT * EXCLUDE (outputs_count) FROM {{ entity_keys }}) USING (entity_number, publication_year)
