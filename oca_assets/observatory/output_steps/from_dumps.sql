-- What Unpaywall, Crossref, OpenCitations and Crossref's events hold for each work's DOI.
-- One DOI can stand on several outputs, even of different years. Its counts go to one of them: that
-- of the work that OpenAlex gave the most citations, and then of the lowest id.
WITH holders AS (
    SELECT arg_min(work_number, (-citations_total, work_number)) AS work_number, doi
    FROM {{ of_all_years }} SEMI JOIN {{ dois }} USING (doi)
    -- Without a source of counts the other years are not read.
    WHERE output_year IS NOT NULL AND {{ given | length > 0 }}
    GROUP BY doi
),
counts AS (
    SELECT work_number, true AS is_credited, citations_crossref,
        -- DOIs that OpenCitations has as one work count once.
        cited.first_doi, cited.records_count AS citations_opencitations, mentions
    FROM holders
    LEFT JOIN {{ crossref }} USING (doi)
    LEFT JOIN {{ opencitations }} AS cited USING (doi)
    LEFT JOIN (SELECT doi, sum(records_count)::BIGINT AS mentions FROM {{ crossref_events }} GROUP BY doi)
        USING (doi)
)
SELECT
    work_number,
    unpaywall.access AS unpaywall_access,
    unpaywall.journal_is_oa AS unpaywall_journal_is_oa,
    is_credited,
    citations_crossref,
    nullif(first_doi, doi) AS other_first_doi,
    if(is_credited, coalesce(citations_opencitations, {{ 0 if 'opencitations' in given else none }}), NULL)
        AS citations_opencitations,
    if(is_credited, coalesce(mentions, {{ 0 if 'crossref_events' in given else none }}), NULL)
        AS mentions_count
FROM {{ dois }}
LEFT JOIN {{ unpaywall }} AS unpaywall USING (doi)
LEFT JOIN counts USING (work_number)
