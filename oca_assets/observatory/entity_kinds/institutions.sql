-- Fractional counting: an author's part is split equally among their institutions, and a part with
-- no institution goes to nobody. An institution's ancestors get the output, but no weight.
WITH shares AS (
    SELECT output_id, publication_year, entity_id,
        part / count(*) OVER (PARTITION BY output_id, person) AS share
    FROM {{ affiliations }}
    UNION ALL
    SELECT output_id, publication_year, ancestor, NULL
    FROM {{ affiliations }}
    JOIN (SELECT entity_id, unnest(ancestors) AS ancestor FROM {{ institutions }}) USING (entity_id)
),
weights AS (
    SELECT output_id, publication_year, entity_id, stable_sum(share) AS fractional_weight,
        flag(count(share) = 0) AS is_inherited
    FROM shares
    GROUP BY ALL
)
SELECT weights.*, entity_name, ror FROM weights JOIN {{ institutions }} USING (entity_id)
