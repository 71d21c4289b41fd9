-- Each funder with the `id` that it counts under and the concept that describes that id. The
-- concepts that only succeed a funder or stand above one are added.
WITH RECURSIVE matched AS (
    SELECT entity_id, funder_doi, current_doi, contains(entity_id, 'openalex.org/') AS is_in_openalex
    FROM {{ matches }} JOIN {{ registry }} USING (funder_doi)
),
wanted(funder_doi) AS (
    SELECT current_doi FROM matched
    UNION
    SELECT parent FROM wanted JOIN {{ steps }} ON child = funder_doi
),
-- The funder that is this concept, before one that only OpenAlex's list of funders has.
ids AS (
    SELECT funder_doi, coalesce(
        arg_min(matched.entity_id, (NOT is_in_openalex, matched.entity_id)),
        min(linked.entity_id) FILTER (linked.entity_id NOT IN (SELECT entity_id FROM {{ funders }})),
        funder_doi
    ) AS id
    FROM wanted LEFT JOIN matched USING (funder_doi) LEFT JOIN {{ linked }} AS linked USING (funder_doi)
    GROUP BY funder_doi
)
-- Two of OpenAlex's funders stay two, unless one succeeded the other.
SELECT
    if(matched.funder_doi <> current_doi OR NOT is_in_openalex, ids.id, entity_id) AS id,
    current_doi AS funder_doi,
    funders.*
FROM {{ funders }} AS funders
LEFT JOIN matched USING (entity_id)
LEFT JOIN ids ON ids.funder_doi = current_doi
UNION ALL BY NAME
SELECT id, funder_doi, [id] AS aliases, true AS is_concept FROM ids
