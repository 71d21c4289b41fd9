-- Each work as if it were an output of its own, in the columns of gathered.sql.
SELECT
    work_number, output_number, output_year, output_type, output_journal, article_id,
    [openalex_url('W', work_number)] AS all_work_ids,
    if(doi IS NULL, [], [doi]) AS dois,
    is_retracted, details, details.funders, details.publisher, details.access,
    access_class, is_free, fee, is_green, is_in_unpaywall, is_open IS NOT NULL AS is_access_known,
    if(is_credited, [doi], NULL) AS credited_dois,
    citations_crossref, citations_opencitations, mentions_count,
    as_set(details.sdgs) AS sdgs,
    title, language, doi, category_of(works) AS category, citations_total AS citations_openalex,
    NULL::VARCHAR[] AS scielo_collection
FROM {{ works }} AS works
