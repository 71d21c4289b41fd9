-- Crossref's records of each output's DOIs.
SELECT output_id, publication_year, openalex_publisher, publisher_key, funders, isbns, book_title
FROM (
    SELECT output_id, publication_year, unnest(dois) AS doi,
        organisation_key(details.publisher.id, NULL, details.publisher.display_name) AS openalex_publisher
    FROM {{ outputs }}
)
JOIN {{ crossref }} USING (doi)
