-- The outputs that have too many authors, institutions or funders to make pairs of that kind.
{% for kind in kinds %}
{% if not loop.first %}UNION ALL{% endif %}

SELECT output_number, {{ kind }} AS entity_type
FROM {{ output_entities }} WHERE entity_type = {{ kind }} AND is_inherited = 0
GROUP BY output_number HAVING count(*) > {{ most }}
{% endfor %}
