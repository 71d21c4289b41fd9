-- The JSON of each chosen entity's page.
WITH covered AS (
    -- Only those of SciELO's articles that OpenAlex has are outputs.
    SELECT unnest(['collection', 'scielo']) AS entity_type, unnest([code, if(n = 1, 'scielo', NULL)]) AS entity_id,
        publication_year, articles_count
    FROM (
        SELECT *, unnest(split(scielo_collection, ';')) AS code, generate_subscripts(split(scielo_collection, ';'), 1) AS n
        FROM {{ coverage }}
    )
),
in_scielo AS (
    SELECT entity_type, entity_id, json_object_of(publication_year::VARCHAR, articles) AS in_scielo
    FROM (SELECT entity_type, entity_id, publication_year, sum(articles_count)::BIGINT AS articles FROM covered GROUP BY ALL)
    GROUP BY entity_type, entity_id
),
years AS (
    SELECT entity_type, entity_id,
        -- A collection or a language has no fractional weight, nor has a parent that no author names.
        if(max(weighted_count) > 0, ['fractional', 'full'], ['full']) AS countings,
        list_by(json_object(
            'year', publication_year, 'outputs', outputs_count,
            'with_country', with_country_count,
            {% for name in fees %}{{ name }}, {{ name | name }}, {% endfor %}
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
        min(partner_name) AS partner_name, sum(outputs_count)::BIGINT AS outputs
    FROM {{ collaborations }} SEMI JOIN {{ chosen }} USING (entity_type, entity_id)
    WHERE partner_type <> 'group' AND (entity_type NOT IN {{ within_scielo }} OR partner_type IN ('journal', 'publisher'))
    GROUP BY entity_type, entity_id, partner_type, partner_id
),
-- A country's own institutions are not its partners, and an institution's own country is not its.
roles AS (
    SELECT pairs.*, organisation.child, coalesce(partner.path, 'journals/' || journal.page) AS path,
        NOT journal.has_page AS lacks_page,
        CASE
            WHEN partner_type = 'country' AND partner_id = own.country AND pairs.entity_type = 'institution' THEN NULL
            WHEN partner_type <> 'institution' OR pairs.entity_type <> 'country' THEN partner_type
            WHEN organisation.country_code <> pairs.entity_id THEN 'foreign_institution'
        END AS role
    FROM pairs JOIN {{ chosen }} AS own USING (entity_type, entity_id)
    LEFT JOIN {{ chosen }} AS partner ON partner.entity_type = partner_type AND partner.entity_id = partner_id
    LEFT JOIN {{ organisations }} AS organisation
        ON organisation.entity_type = partner_type AND organisation.entity_id = partner_id
    LEFT JOIN (FROM {{ directory }} WHERE has_page OR len(years) > 0) AS journal ON journal.journal_id = partner_id
),
partners AS (
    SELECT entity_type, entity_id, json_object_of(role, {total: total, main: main}) AS partners
    FROM (
        SELECT entity_type, entity_id, role, count(*) AS total, min_by(
            {kind: partner_type, id: partner_id, name: partner_name, child: child, path: path, lacksPage: lacks_page, outputs: outputs},
            (-outputs, partner_id), 10
        ) AS main
        FROM roles WHERE role IS NOT NULL GROUP BY ALL
    )
    GROUP BY entity_type, entity_id
),
goals AS (
    SELECT entity_type, entity_id, list_by({id: sdg_id, outputs: outputs, open: open}, (-outputs, sdg_id)) AS goals
    FROM (
        SELECT entity_type, entity_id, sdg_id, sum(outputs_count)::BIGINT AS outputs, shown(100 * sum(open_count) / outputs) AS open
        FROM {{ goals }} SEMI JOIN {{ chosen }} USING (entity_type, entity_id) GROUP BY entity_type, entity_id, sdg_id
    )
    GROUP BY entity_type, entity_id
),
-- One organisation can employ, fund and publish, and has a page for each.
organised AS (FROM {{ chosen }} WHERE entity_type IN ('institution', 'funder', 'publisher')),
other_roles AS (
    SELECT own_path AS path, list_by({kind: kind, path: other_path, total: total}, other_path) AS roles
    FROM (
        {% for same in ('ror', 'name') %}
        SELECT own.path AS own_path, other.entity_type AS kind, other.path AS other_path, other.total
        FROM organised AS own JOIN organised AS other USING ({{ same | name }})
        WHERE own.entity_type <> other.entity_type AND coalesce(own.ror = other.ror, own.country = other.country, true)
        {% if loop.first %} UNION {% endif %}
        {% endfor %}
    )
    GROUP BY own_path
)
SELECT json_object(
    'entity', {
        kind: own.entity_type, id: own.entity_id, name: own.name, path: own.path, ror: own.ror,
        country: own.country, countryPath: country.path, child: own.child, total: own.total, aliases: own.aliases,
        inScielo: coalesce(in_scielo.in_scielo, '{}')
    },
    'countings', countings, 'years', years, 'partners', coalesce(partners, '{}'),
    'goals', coalesce(goals, []), 'roles', coalesce(other_roles.roles, [])
)::VARCHAR AS data
FROM {{ chosen }} AS own
JOIN years USING (entity_type, entity_id)
LEFT JOIN partners USING (entity_type, entity_id)
LEFT JOIN in_scielo USING (entity_type, entity_id)
LEFT JOIN goals USING (entity_type, entity_id)
LEFT JOIN other_roles ON other_roles.path = own.path
LEFT JOIN {{ chosen }} AS country ON country.entity_type = 'country' AND country.entity_id = own.country
ORDER BY own.path
