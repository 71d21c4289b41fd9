-- An author with no identifier has a part of the output, but is no entity. One who is listed twice
-- is one author: only the few lists that may repeat someone are grouped.
{% for may_repeat in (false, true) %}
SELECT output_number, publication_year, author_key(entry.author) AS entity_id,
    1 / authors_count AS fractional_weight,
    {% if may_repeat %}min{% endif %}(real_name(entry.author.id, entry.author.display_name)) AS entity_name,
    {% if may_repeat %}min{% endif %}(entry.author.orcid) AS orcid
FROM (
    SELECT output_number, publication_year, authors_count, unnest(details.authorships) AS entry
    FROM {{ outputs }} WHERE (authors_count <> details.authorships_count) = {{ may_repeat }}
)
WHERE entity_id IS NOT NULL
{% if may_repeat %}GROUP BY ALL{% else %}UNION ALL{% endif %}

{% endfor %}
