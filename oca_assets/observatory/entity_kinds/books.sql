-- The book that an output is, or is a chapter of, under each of its ISBNs.
SELECT output_number, publication_year, entity_id, min(book_title) AS entity_name
FROM (SELECT *, unnest(isbns) AS entity_id FROM {{ crossref_records }})
GROUP BY ALL
