-- SciELO's articles against all other outputs, in the years that have any.
SELECT output_number, publication_year,
    if(article_id IS NULL, 'other', 'scielo') AS entity_id,
    if(article_id IS NULL, 'Outside SciELO', 'SciELO') AS entity_name
FROM {{ outputs }}
SEMI JOIN (SELECT DISTINCT publication_year FROM {{ articles }}) USING (publication_year)
