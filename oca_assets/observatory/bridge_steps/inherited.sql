-- An organisation's ancestors get its outputs too, but no weight. `direct` has a row for each
-- output and organisation that it names.
WITH alike AS NOT MATERIALIZED (FROM {{ organisations }} WHERE entity_type = {{ kind }}),
ancestry AS (
    SELECT child, organisation
    FROM (SELECT organisation AS child, unnest(ancestors) AS entity_id FROM alike)
    JOIN alike USING (entity_id)
),
inherited AS (
    SELECT DISTINCT output_number, publication_year, ancestry.organisation
    FROM {{ direct }} AS direct JOIN ancestry ON child = direct.organisation
)
SELECT *, 0 AS is_inherited FROM {{ direct }}
UNION ALL BY NAME
SELECT *, 1 AS is_inherited FROM inherited ANTI JOIN {{ direct }} USING (output_number, organisation)
