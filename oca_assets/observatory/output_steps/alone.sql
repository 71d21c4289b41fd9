-- The outputs that have one work, in the columns of gathered.sql.
SELECT
    output_number, output_year, output_type, output_journal, article_id,
    [openalex_url('W', work_number)] AS all_work_ids,
    if(doi IS NULL, [], [doi]) AS dois,
    is_retracted, details,
    access_class, is_diamond, is_green, is_in_unpaywall, is_open IS NOT NULL AS is_access_known,
    if(is_credited, [doi], NULL) AS credited_dois,
    citations_crossref, citations_opencitations, mentions_count,
    title, language, doi, category_of(works) AS category, citations_total AS citations_openalex
FROM {{ works }} AS works
