-- The authors that are a person in ORCID. OpenAlex can give one id several ORCIDs and one ORCID several
-- ids: an id is the person whom it has most often, and a person's claims go to their commonest id.
WITH owned AS (
    FROM {{ signatures }}
    QUALIFY author IS NULL
        OR row_number() OVER (PARTITION BY author ORDER BY works DESC, person) = 1
),
authors AS (
    SELECT person, author,
        row_number() OVER (PARTITION BY person ORDER BY author IS NULL, works DESC, author) = 1 AS is_main
    FROM owned
)
SELECT
    coalesce(openalex_url('A', author), orcid) AS entity_id,
    entity_number('author', entity_id) AS entity_number,
    orcid, name, employments,
    flag(is_main IS DISTINCT FROM false) AS takes_claims
FROM {{ orcid }} LEFT JOIN authors ON person = orcid_number(orcid)
WHERE person IS NOT NULL OR len(dois) > 0
