-- The concept of the Funder Registry that each funder is: by OpenAlex's own link to it, else by a DOI
-- that Crossref or ROR gives the funder, else by a name that only one has on either side.
WITH identified AS (
    SELECT entity_id, funder_doi, 0 AS precedence FROM {{ funders }} JOIN {{ linked }} USING (entity_id)
    WHERE funder_doi IS NOT NULL
    UNION ALL
    SELECT entity_id, alias, 1 FROM (SELECT entity_id, unnest(aliases) AS alias FROM {{ funders }})
    WHERE alias = funder_doi_url(alias)
    UNION ALL
    SELECT entity_id, unnest(funder_dois), 1 FROM {{ funders }} JOIN {{ ror }} USING (ror)
),
candidates AS (
    SELECT entity_id, funder_doi, precedence, name, entity_name,
        list_has_any(parents, list(funder_doi) OVER (PARTITION BY entity_id)) AS is_a_part
    FROM identified JOIN {{ funders }} USING (entity_id) LEFT JOIN {{ registry }} USING (funder_doi)
),
-- ROR lists an agency's departments among its DOIs, so the name decides, and then the hierarchy.
by_id AS (
    FROM candidates
    QUALIFY row_number() OVER (
        PARTITION BY entity_id
        ORDER BY precedence, name IS NULL, lower(name) IS DISTINCT FROM lower(entity_name), is_a_part,
            funder_doi
    ) = 1
),
-- Two countries can each have a "Ministry of Health". A funder and its successor are not two.
registry_names AS (
    SELECT lower(name) AS lower_name, min(country_code) AS country,
        arg_min(funder_doi, (funder_doi <> current_doi, funder_doi)) AS funder_doi
    FROM {{ registry }} GROUP BY ALL HAVING count(DISTINCT current_doi) = 1
),
unidentified AS (
    FROM (FROM {{ funders }} QUALIFY count(*) OVER (PARTITION BY lower(entity_name)) = 1)
    ANTI JOIN identified USING (entity_id)
)
SELECT entity_id, funder_doi FROM by_id WHERE name IS NOT NULL
UNION ALL
SELECT entity_id, funder_doi
FROM unidentified JOIN registry_names ON lower_name = lower(entity_name)
WHERE coalesce(country = country_code, true)
