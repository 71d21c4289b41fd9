-- "Entities" and "Impact" in docs/observatory.md. `counts` has the scores and `entity_counts.sql`.
WITH counts AS (
    SELECT COLUMNS(lambda name: NOT regexp_matches(name, 'mncs_|pp_top_')),
        rounded(COLUMNS('.*mncs_.*'), 9) AS '\0', rounded(COLUMNS('.*pp_top_.*'), 7) AS '\0'
    FROM {{ counts }}
)
SELECT counts.*,
    entity_type, entity_id, entity_name, orcid, ror, employers, employer_ids,
    {% for name in tables.ACCESS_MEASURES %}
    100 * {{ (name ~ '_count') | name }} / counts.outputs_count AS {{ (name ~ '_pct') | name }},
    {% endfor %}
    counts.outputs_count - cited_count AS uncited_count,
    if(entity_type IN ('country', 'institution'), paid_for_count, NULL) AS corresponding_apc_outputs_count,
    100 * international_count / with_country_count AS international_pct,
    flag(scored_count >= {{ min_publications }}) AS is_comparable,
    flag(weighted_count >= {{ min_publications }}) AS fractional_is_comparable,
    {% if funding %}
    coalesce(by_home.domestic_funded_count, domestic_to_authors) AS domestic_funded_count,
    coalesce(by_home.international_funded_count, foreign_to_authors) AS international_funded_count,
    {% else %}
    {% for column in tables.FUNDED_COUNTS %}NULL AS {{ column.name | name }}, {% endfor %}
    {% endif %}

    {{ reference_set }}::VARCHAR AS reference_set,
    {% include "indicators/completeness.sql" %}
FROM counts
JOIN {{ entity_keys }} USING (entity_number, publication_year)
{% if funding %}LEFT JOIN {{ funding.by_home }} AS by_home USING (entity_number, publication_year){% endif %}
