-- An author with no identifier has a part of the output, but is no entity. One who is listed twice
-- is one author: only the few lists that may repeat someone are grouped.
{% for may_repeat in (false, true) %}
SELECT output_number, publication_year, author_id AS entity_id, person AS entity_number,
    1 / authors_count AS fractional_weight,
    {% if may_repeat %}min{% endif %}(author_name) AS entity_name,
    {% if may_repeat %}min{% endif %}(orcid) AS orcid
FROM {{ authorships }}
WHERE author_id IS NOT NULL AND may_repeat = {{ may_repeat }}
{% if may_repeat %}GROUP BY ALL{% else %}UNION ALL{% endif %}

{% endfor %}
