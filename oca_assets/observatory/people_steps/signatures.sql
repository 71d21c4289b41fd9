-- Every authorship in the snapshot that has an ORCID, in numbers. `author` is null without an id.
SELECT orcid_number(entry.author.orcid) AS person, author_number(author_key(entry.author)) AS author
FROM (SELECT unnest(details.authorships) AS entry FROM {{ live_works }})
WHERE person IS NOT NULL
