-- Crossref's records of each output's DOIs.
SELECT output_number, publication_year, has_publisher, publisher_key, funders, isbns, book_title
FROM {{ crossref }}
JOIN (
    SELECT output_number, publication_year, unnest(dois) AS doi,
        organisation_key(details.publisher.id, NULL, details.publisher.display_name) IS NOT NULL
            AS has_publisher
    FROM {{ outputs }}
    WHERE {{ is_given }}
) USING (doi)
