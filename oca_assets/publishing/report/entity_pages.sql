-- The page of each country, and of the institutions with the most outputs.
WITH chosen AS MATERIALIZED (
    SELECT entity_type, entity_id,
        coalesce(arg_max(entity_name, publication_year), entity_id) AS title,
        max(ror) AS ror,
        sum(outputs_count)::BIGINT AS outputs,
        round(100 * sum(open_count) / outputs, 1) AS open_pct
    FROM {{ metrics }} WHERE entity_type IN ('country', 'institution')
    GROUP BY entity_type, entity_id
    QUALIFY row_number() OVER (PARTITION BY entity_type ORDER BY outputs DESC, entity_id) <= {{ most }}
),
years AS (
    SELECT entity_type, entity_id,
        json_object(
            {% for counting, prefix, articles in [('fractional', 'fractional_', 'weighted_count'), ('full', '', 'scored_count')] %}
            {{ counting }},
            -- None where there is nothing to show: a parent that no author names has no weight.
            if({{ counting == 'full' }} OR max(weighted_count) > 0, list(json_array(
                publication_year, {{ articles | name }}, {{ (prefix ~ 'is_comparable') | name }},
                {% for span in periods.spans %}
                [
                    round({{ (prefix ~ 'mncs_' ~ span.name) | name }}, 6), NULL, NULL,
                    round({{ (prefix ~ 'pp_top_10pct_' ~ span.name) | name }}, 6)
                ],
                {% endfor %}
            ) ORDER BY publication_year), NULL),
            {% endfor %}
        ) AS scores,
        list(json_array(
            publication_year, outputs_count,
            {% for name in classes + ['diamond'] %}round({{ (name ~ '_pct') | name }}, 1), {% endfor %}
        ) ORDER BY publication_year) AS access
    FROM {{ metrics }} SEMI JOIN chosen USING (entity_type, entity_id)
    GROUP BY entity_type, entity_id
),
partners AS (
    SELECT entity_type, entity_id, json_group_object(partner_type, main) AS partners
    FROM (
        SELECT entity_type, entity_id, partner_type,
            max_by(json_array(name, outputs, partner_id), (outputs, partner_id), 10) AS main
        FROM (
            SELECT entity_type, entity_id, partner_type, partner_id,
                coalesce(min(partner_name), partner_id) AS name, sum(outputs_count)::BIGINT AS outputs
            FROM {{ collaborations }} SEMI JOIN chosen USING (entity_type, entity_id)
            GROUP BY entity_type, entity_id, partner_type, partner_id
        )
        GROUP BY ALL
    )
    GROUP BY ALL
)
SELECT entity_type, page_name(entity_id) AS page, title, outputs, open_pct, [entity_id, ror] AS facts,
    json_object('scores', scores, 'access', access, 'partners', coalesce(partners, '{}'))::VARCHAR AS data
FROM chosen JOIN years USING (entity_type, entity_id) LEFT JOIN partners USING (entity_type, entity_id)
