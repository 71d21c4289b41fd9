-- Every way in which the live works describe a journal's source, and the years that use it.
SELECT journal.number AS source_number, journal,
    min(publication_year) AS first_year, max(coalesce(publication_year, 0)) AS last_year
FROM (SELECT unnest(journals) AS journal, publication_year FROM {{ live_works }})
GROUP BY journal
