-- What Crossref, OpenCitations and Crossref's events hold for each output's DOIs.
-- One DOI can stand on several outputs, even of different years. It counts for one of them: that of
-- the work that OpenAlex gave the most citations, and then of the lowest id.
WITH holders AS (
    SELECT doi, arg_min(work_number, (-citations_total, work_number)) AS work_number
    FROM {{ live_works }} AS works
    SEMI JOIN {{ members }} USING (doi)
    LEFT JOIN {{ linked }} USING (work_number)
    WHERE if(article_id IS NULL, is_output(works) AND publication_year IS NOT NULL, output_year IS NOT NULL)
    GROUP BY doi
)
SELECT
    output_id,
    as_set(list(doi)) AS credited_dois,
    sum(citations_crossref) AS citations_crossref,
    -- DOIs that OpenCitations has as one work count once.
    coalesce(list_sum([
        work.citations
        FOR work IN list(DISTINCT {first_doi: cited.first_doi, citations: cited.records_count})
    ]), {{ 0 if 'opencitations' in given else none }}) AS citations_opencitations,
    coalesce(sum(mentions), {{ 0 if 'crossref_events' in given else none }}) AS mentions_count
FROM {{ members }}
JOIN holders USING (doi, work_number)
LEFT JOIN {{ crossref }} USING (doi)
LEFT JOIN {{ opencitations }} AS cited USING (doi)
LEFT JOIN (SELECT doi, sum(records_count) AS mentions FROM {{ crossref_events }} GROUP BY doi) USING (doi)
-- Without any of these sources the scan is not read for them.
WHERE {{ given | length > 0 }}
GROUP BY output_id
