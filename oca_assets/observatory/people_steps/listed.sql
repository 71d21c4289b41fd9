-- The authors that OpenAlex lists for each output, in numbers.
SELECT output_number, orcid_number(author.orcid) AS person,
    entity_number('author', author_key(author)) AS entity_number
FROM (SELECT output_number, unnest(details.authorships).author AS author FROM {{ outputs }})
