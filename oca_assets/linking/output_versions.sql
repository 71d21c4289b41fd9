-- "Outputs": an article's works are one output. So are other works of one year that have the same
-- DOI and title, under the lowest id. `place` orders the versions of one output. `output_number` is
-- null for the works of an article of which none is an output.
FROM {{ linked }}
UNION ALL BY NAME
SELECT
    work_number,
    min(work_number) OVER copies AS output_number,
    publication_year AS output_year,
    arg_min(output_type, work_number) OVER copies AS output_type,
    arg_min(output_journal, work_number) OVER copies AS output_journal,
    work_number AS place
FROM (SELECT *, normal_title(title) AS title_key FROM {{ candidates }})
WINDOW copies AS (PARTITION BY doi, publication_year, title_key)
-- An empty title equals nothing.
QUALIFY title_key <> '' AND count(*) OVER copies > 1
