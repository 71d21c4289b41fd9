-- One source file's records as typed rows. A record that cannot be used keeps its `rejection`.
SELECT
    {{ file_id }}::BIGINT AS file_id,
    position,
    openalex_number('W', record.id) AS work_number,
    coalesce(try_cast(record.updated_date AS TIMESTAMP), try_cast({{ folder_date }} AS TIMESTAMP))
        AS updated_at,
    if(record.type = 'journal-article', 'article', record.type) AS type,
    try_cast(coalesce(record.is_xpac, 'false') AS BOOLEAN) AS is_xpac,
    try_cast(coalesce(record.is_paratext, 'false') AS BOOLEAN) AS is_paratext,
    try_cast(coalesce(record.is_retracted, 'false') AS BOOLEAN) AS is_retracted,
    try_cast(record.publication_year AS INTEGER) AS publication_year,
    nullif(record.language, '') AS language,
    record.title,
    normal_doi(record.doi) AS doi,
    -- Where a location keeps its DOI has changed three times. Most repeat the work's own.
    list_distinct([
        normal_doi(text)
        FOR text IN flatten([[l.doi, l.id, l.native_id, l.landing_page_url] FOR l IN record.locations])
        IF contains(text, '10.') AND text IS DISTINCT FROM record.doi
    ]) AS location_dois,
    [
        {
            number: openalex_number('S', source.id),
            issn_l: nullif(source.issn_l, ''),
            issns: issns_in(concat_ws(' ', source.issn_l, source.issn)),
            is_oa: source.is_oa,
            title: source.display_name,
            publisher: source.host_organization_name
        }
        FOR source IN list_prepend(
            record.primary_location.source,
            [l.source FOR l IN record.locations
             IF l.source.id IS DISTINCT FROM record.primary_location.source.id
                OR record.primary_location.source.type IS DISTINCT FROM 'journal']
        )
        IF source.type = 'journal' AND openalex_number('S', source.id) <> {{ placeholder_source }}
    ] AS journals,
{% for level, node, prefix in categories %}
    {{ node }}.display_name AS {{ level | name }},
    -- One release has bare numbers as ids.
    if(starts_with({{ node }}.id, 'https://'), {{ node }}.id,
       openalex_url({{ prefix }}, nullif(ltrim({{ node }}.id, 'T'), ''))) AS {{ (level ~ '_id') | name }},
{% endfor %}
    -- The Parquet snapshot holds the score in 32 bits; this makes JSON and Parquet agree.
    round(record.primary_topic.score::DOUBLE, 6) AS topic_score,
    citation_count(coalesce(record.cited_by_count, '0')) AS citations_total,
    [
        {year: entry.year, citations: citation_count(entry.cited_by_count)}
        FOR entry IN record.counts_by_year
        IF coalesce(entry.cited_by_count <> '0', entry.year IS NOT NULL)
    ] AS citations_by_year,
    ({% if with_details %}{% include "sources/openalex/details.sql" %}{% else %}NULL{% endif %})
        ::{{ details_type }} AS details,
    -- An entry that is no id stays as a null, to be counted. It never rejects the work, or other
    -- tables would depend on whether references are read.
    {% if with_references %}
    [openalex_number('W', cited) FOR cited IN record.referenced_works]
    {% else %}
    NULL::BIGINT[]
    {% endif %} AS referenced_works,
    CASE
        WHEN record IS NULL THEN 'not valid JSON in UTF-8'
        WHEN work_number IS NULL THEN 'id is not an OpenAlex work id'
        WHEN publication_year IS NULL AND record.publication_year IS NOT NULL
            THEN 'publication_year is not a number'
        WHEN citations_total IS NULL THEN 'cited_by_count is not a count'
        WHEN is_xpac IS NULL OR is_paratext IS NULL OR is_retracted IS NULL
            THEN 'is_xpac, is_paratext or is_retracted is not true or false'
        WHEN record.updated_date <> '' AND try_cast(record.updated_date AS TIMESTAMP) IS NULL
            THEN 'updated_date is not a date'
        WHEN list_bool_or([
            entry.citations IS NULL OR (entry.year BETWEEN 1000 AND 9999) IS NOT true
            FOR entry IN citations_by_year
        ]) THEN 'counts_by_year has an entry that is not a year and a count'
        -- A value of the wrong shape reads as a missing one, so look at the line again.
        WHEN if(len(citations_by_year) < len(record.counts_by_year)
                    AND list_bool_or([entry.cited_by_count IS NULL FOR entry IN record.counts_by_year]),
                try(list_bool_or([
                    json_type(entry) <> 'NULL' AND NOT json_exists(entry, 'cited_by_count')
                    FOR entry IN json_extract(decode(line), '$.counts_by_year[*]')
                ])), false)
            THEN 'counts_by_year has an entry that is not a year and a count'
        {% for key in ('counts_by_year', 'locations') %}
        WHEN if(record.{{ key | name }} IS NULL,
                try(json_type(decode(line), {{ key }})) <> 'NULL', false)
            THEN {{ key ~ ' is not a list' }}
        {% endfor %}
        WHEN if(record.primary_location.source IS NULL AND record.primary_location IS NOT NULL
                    AND coalesce(len(record.locations), 0) = 0,
                try(json_type(decode(line), 'primary_location')) <> 'OBJECT', false)
            THEN 'primary_location is not an object'
        WHEN if(record.primary_topic IS NOT NULL AND record.primary_topic.id IS NULL,
                try(json_type(decode(line), 'primary_topic')) <> 'OBJECT', false)
            THEN 'primary_topic is not an object'
    END AS rejection
FROM {{ records }}
