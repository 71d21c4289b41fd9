-- Each output's Crossref events, by where they took place.
SELECT output_number, publication_year, mention_source, sum(records_count)::BIGINT AS mentions_count
FROM {{ events }} JOIN (
    SELECT output_number, publication_year, unnest(credited_dois) AS doi FROM {{ outputs }}
    WHERE mentions_count > 0
) USING (doi)
GROUP BY ALL
