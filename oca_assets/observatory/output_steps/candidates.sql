-- The works that may share an output: those of SciELO's articles, and others of one year and DOI.
WITH wanted AS (
    SELECT work_number, article_id, output_id, place FROM {{ linked }} WHERE output_year IN {{ years }}
    UNION ALL BY NAME
    SELECT work_number FROM {{ keys }}
    SEMI JOIN (
        SELECT doi, publication_year FROM {{ keys }} WHERE doi IS NOT NULL GROUP BY ALL HAVING count(*) > 1
    ) USING (doi, publication_year)
)
FROM {{ live_works }} JOIN wanted USING (work_number)
