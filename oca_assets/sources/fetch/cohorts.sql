-- The cohorts that the fetched works can have a row in (method, section 4).
-- Besides its own, that is any which linking can give its article (section 3): the category of
-- another version, and SciELO's year where the work's is far from it.
WITH record_keys AS (
    SELECT record_number, publication_year AS scielo_year, unnest(dois || titles) AS key
    FROM {{ records }}
),
work_keys AS (
    SELECT *, {{ is_countable }} AS is_countable,
        unnest(list_prepend(doi, location_dois) || [normal_title(title)]) AS key
    FROM {{ works }} WHERE EXISTS (FROM record_keys)
),
-- A title that recurs, such as "Editorial", links nothing.
recurring AS (
    SELECT key FROM record_keys WHERE NOT contains(key, '/')
    GROUP BY key HAVING count(DISTINCT scielo_year) >= 3
),
versions AS (
    FROM work_keys JOIN record_keys USING (key) ANTI JOIN recurring USING (key)
),
row_years AS (
    SELECT DISTINCT record_number,
        unnest([publication_year, if(abs(publication_year - scielo_year) > 1, scielo_year, NULL)])
            AS row_year
    FROM versions WHERE is_countable
),
candidates AS (
    SELECT publication_year AS row_year, {{ category | name }} AS category
    FROM {{ works }} WHERE {{ is_countable }} AND len(journals) > 0
    UNION
    SELECT row_year, {{ category | name }} FROM versions JOIN row_years USING (record_number)
)
FROM candidates WHERE row_year IN {{ years }} AND category IS NOT NULL ORDER BY ALL
