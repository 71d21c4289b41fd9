-- For each source file, the fields that would change what its works count for, and those of which
-- the scan found a value. A field that is wanted and not shown may never have been saved.
WITH works AS (
    SELECT *,
        -- Older records have no category in any case, and may be older than locations too.
        {{ is_countable }} AND coalesce(updated_at >= {{ topics_began }}, true) AS could_count,
        coalesce(len(journals), 0) > 0 AS has_journal
    FROM {{ works }}
)
SELECT
    file_id,
    [field FOR field IN [
        if(bool_and(coalesce(len(citations_by_year) = 0, false)), NULL, 'cited_by_count'),
        if(max(citations_total) > 0, 'counts_by_year', NULL),
        'type',
        'publication_year',
        if(bool_or(could_count AND has_journal), 'primary_topic', NULL),
        if(bool_or(could_count AND coalesce(len(journals), 0) <> 1), 'primary_location', NULL),
        if(bool_or(could_count AND NOT has_journal), 'locations', NULL),
        if({{ joins_on_dois }}, 'doi', NULL),
        if({{ needs_references }}, 'referenced_works', NULL)
    ] IF field IS NOT NULL] AS wanted,
    [field FOR field IN [
        if(max(citations_total) > 0, 'cited_by_count', NULL),
        if(count(citations_by_year) > 0, 'counts_by_year', NULL),
        if(count(type) > 0, 'type', NULL),
        if(count(publication_year) > 0, 'publication_year', NULL),
        if(count(topic_id) > 0, 'primary_topic', NULL),
        if(count(doi) > 0, 'doi', NULL),
        {% if needs_references %}if(count(referenced_works) > 0, 'referenced_works', NULL){% endif %}
    ] IF field IS NOT NULL] AS shown,
    count(*) FILTER (
        citations_total > 0 AND citations_by_year IS NULL AND publication_year >= {{ first_citing_year }}
    ) AS cited_without_years,
    -- Each of the two counts says whether the other must have a value.
    CASE
        WHEN cited_without_years > 0 AND count(citations_by_year) = 0 THEN ['counts_by_year']
        WHEN max(len(citations_by_year)) > 0 AND max(citations_total) = 0 THEN ['cited_by_count']
        ELSE []
    END AS contradicted
FROM works
GROUP BY file_id
