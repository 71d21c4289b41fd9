-- The claims that add an author: the output lists neither that ORCID nor any id of that person.
WITH listed AS NOT MATERIALIZED (
    SELECT output_number, orcid_number(author.orcid) AS person,
        entity_number('author', author_key(author)) AS entity_number
    FROM (SELECT output_number, unnest(details.authorships).author AS author FROM {{ outputs }})
),
candidates AS MATERIALIZED (
    SELECT output_number, publication_year, person, entity_number, takes_claims
    FROM {{ people }}
    JOIN (FROM {{ claims }} ANTI JOIN listed USING (output_number, person)) ON orcid_number(orcid) = person
)
SELECT output_number, publication_year, entity_number
FROM candidates
ANTI JOIN (FROM candidates SEMI JOIN listed USING (output_number, entity_number))
    USING (output_number, person)
WHERE takes_claims = 1
