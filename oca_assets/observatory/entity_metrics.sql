-- "Entities" and "Impact" in docs/observatory.md. `rows` has each entity with each of its outputs.
WITH counts AS (
    SELECT entity_number, publication_year,
        count(*) AS outputs_count,
        {% for name in tables.ACCESS_MEASURES %}
        how_many({{ ('is_' ~ name) | name }}) AS {{ (name ~ '_count') | name }},
        {% endfor %}
        how_many(citations_openalex > 0) AS cited_count,
        sum(citations_openalex) AS citations_openalex,

        -- Another source may know only a few of the outputs. If it knows none, these are null.
        count(rows.citations_crossref) AS crossref_outputs_count,
        sum(rows.citations_crossref) AS citations_crossref,
        sum((rows.citations_opencitations > 0)::INTEGER) AS opencitations_outputs_count,
        sum(rows.citations_opencitations) AS citations_opencitations,
        sum((rows.mentions_count > 0)::INTEGER) AS mentioned_outputs_count,
        sum(rows.mentions_count) AS mentions_count,
        count(countries_count) AS with_country_count,
        sum((countries_count > 1)::INTEGER) AS international_count,

        count(rows.apc_usd) AS apc_outputs_count,
        rounded(stable_sum(rows.apc_usd), 2) AS apc_usd,
        count(apc_weight) AS paid_for_count,
        rounded(stable_sum(rows.apc_usd * apc_weight), 2) AS corresponding_apc_usd,
        count(in_full) AS scored_count,
        count(in_part) AS weighted_count,
        rounded(stable_sum(weight), 9) AS fractional_count,
        rounded(stable_sum(in_part), 9) AS fractional_scored_count,
        {% if funding %}
        how_many(is_funded) AS funded_count,
        how_many(has_government_funder) AS government_funded_count,
        how_many(has_private_funder) AS private_funded_count,
        -- A funder is domestic if it is of the country of one of the output's authors.
        how_many(has_domestic_funder) AS domestic_to_authors,
        how_many(has_foreign_funder) AS foreign_to_authors,
        {% endif %}
    FROM {{ rows }} AS rows
    GROUP BY entity_number, publication_year
),
scores AS (
    SELECT entity_number, publication_year,
        rounded(COLUMNS('.*mncs_.*'), 9) AS '\0', rounded(COLUMNS('.*pp_top_.*'), 7) AS '\0'
    FROM {{ scores }}
)
SELECT counts.*, scores.* EXCLUDE (entity_number, publication_year),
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
JOIN scores USING (entity_number, publication_year)
JOIN {{ entity_keys }} USING (entity_number, publication_year)
{% if funding %}LEFT JOIN {{ funding.by_home }} AS by_home USING (entity_number, publication_year){% endif %}
