-- The rows of every kind of entity, with the ids and numbers that they are joined by.
SELECT * REPLACE (flag(is_inherited = 1) AS is_inherited, flag(is_claimed = 1) AS is_claimed),
    openalex_url('W', output_number) AS output_id
FROM (
    FROM {{ no_rows }}
    {% for kind, rows in kinds.items() %}
    UNION ALL BY NAME
    (
        SELECT {{ kind }} AS entity_type, *,
            {% if 'entity_number' not in rows.columns %}entity_number({{ kind }}, entity_id) AS entity_number{% endif %}

        FROM {{ rows }}
    )
    {% endfor %}
)
