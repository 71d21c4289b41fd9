-- Usable records with their DOIs and ISSNs normalised, numbered by content and not by position.
WITH cleaned AS (
    SELECT DISTINCT
        pid,
        collection,
        publication_year,
        earlier_pids,
        [doi FOR doi IN [normal_doi(text) FOR text IN main_dois] IF doi IS NOT NULL] AS main_dois,
        [
            pair FOR pair IN [
                -- The language and the DOI are sometimes swapped.
                if(normal_doi(entry.d) IS NOT NULL,
                   {language: lower(entry.l), doi: normal_doi(entry.d)},
                   {language: lower(entry.d), doi: normal_doi(entry.l)})
                FOR entry IN language_dois
            ] IF pair.doi IS NOT NULL
        ] AS language_dois,
        title,
        titles,
        language,
        languages,
        document_type,
        non_research_type,
        is_notice,
        journal_title,
        journal_name,
        journal_country,
        as_set(issns_in(journal_issns)) AS journal_issns
    FROM {{ parsed }}
    WHERE rejection IS NULL
)
SELECT
    row_number() OVER (
        ORDER BY pid, collection, publication_year, hash(cleaned)
    ) AS record_number,
    concat_ws(':', pid, collection) AS reference,
    as_set(main_dois || [pair.doi FOR pair IN language_dois]) AS dois,
    *
FROM cleaned
