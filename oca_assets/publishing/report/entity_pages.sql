-- The JSON of each chosen entity's page.
WITH years AS (
    SELECT entity_type, entity_id,
        -- A collection or a language has no fractional weight, nor has a parent that no author names.
        if(max(weighted_count) > 0, ['fractional', 'full'], ['full']) AS countings,
        list_by(json_object(
            'year', publication_year, 'outputs', outputs_count,
            {% for name in shares %}{{ name }}, shown({{ (name ~ '_pct') | name }}), {% endfor %}
            {% for counting, prefix, articles in [('fractional', 'fractional_', 'weighted_count'), ('full', '', 'scored_count')] %}
            {{ counting }}, json_array(
                coalesce({{ articles | name }}, 0), {{ (prefix ~ 'is_comparable') | name }},
                {% include "publishing/report/figures.sql" %}
            ),
            {% endfor %}
        ), publication_year) AS years
    FROM {{ metrics }} SEMI JOIN {{ chosen }} USING (entity_type, entity_id)
    GROUP BY entity_type, entity_id
),
pairs AS (
    SELECT entity_type, entity_id, partner_type, partner_id,
        coalesce(min(partner_name), partner_id) AS partner_name, sum(outputs_count)::BIGINT AS outputs
    FROM {{ collaborations }} SEMI JOIN {{ chosen }} USING (entity_type, entity_id)
    GROUP BY entity_type, entity_id, partner_type, partner_id
),
-- A country's own institutions are not its partners, and an institution's own country is not its.
roles AS (
    SELECT pairs.*, partner.path,
        CASE
            WHEN partner_type = 'country' AND partner_id = own.country THEN NULL
            WHEN partner_type <> 'institution' OR pairs.entity_type <> 'country' THEN partner_type
            WHEN organisation.country_code <> pairs.entity_id THEN 'foreign_institution'
        END AS role
    FROM pairs JOIN {{ chosen }} AS own USING (entity_type, entity_id)
    LEFT JOIN {{ chosen }} AS partner ON partner.entity_type = partner_type AND partner.entity_id = partner_id
    LEFT JOIN {{ organisations }} AS organisation
        ON organisation.entity_type = partner_type AND organisation.entity_id = partner_id
    WHERE pairs.entity_type IN ('country', 'institution')
),
partners AS (
    SELECT entity_type, entity_id, json_object_of(role, main) AS partners
    FROM (
        SELECT entity_type, entity_id, role, min_by(
            {kind: partner_type, id: partner_id, name: partner_name, path: path, outputs: outputs},
            (-outputs, partner_id), 10
        ) AS main
        FROM roles WHERE role IS NOT NULL GROUP BY ALL
    )
    GROUP BY entity_type, entity_id
)
SELECT json_object(
    'entity', {
        kind: own.entity_type, id: own.entity_id, name: own.name, path: own.path, ror: own.ror,
        country: own.country, countryPath: country.path
    },
    'countings', countings, 'years', years, 'partners', coalesce(partners, '{}')
)::VARCHAR AS data
FROM {{ chosen }} AS own
JOIN years USING (entity_type, entity_id)
LEFT JOIN partners USING (entity_type, entity_id)
LEFT JOIN {{ chosen }} AS country ON country.entity_type = 'country' AND country.entity_id = own.country
ORDER BY own.path
