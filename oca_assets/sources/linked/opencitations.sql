-- A line of OpenCitations as a citation, or, in Meta, as one work's OMIDs and DOIs.
-- A cell can list several identifiers: "omid:br/061 doi:10.1/a". OMIDs are kept as numbers, which
-- makes the Index's billions of rows small.
WITH split AS (
    SELECT * EXCLUDE (line), rtrim(try(decode(line)), E'\r\n') AS text,
        CASE
            WHEN NOT contains(text, '"') THEN string_split(text, ',')
            -- Meta's lines are long, and only their first cell is wanted.
            WHEN id_column = 1 AND omid_column = 0 THEN [regexp_extract(text, '^("[^"]*"|[^,]*)')]
            ELSE regexp_extract_all(text || ',', '("(?:[^"]|"")*"|[^,]*),', 1)
        END AS cells
    FROM {{ records }}
),
named AS (
    SELECT position, id_column > 0 AS is_meta,
        if(is_meta, concat_ws(' ', trim(cells[id_column], '"'), trim(cells[omid_column], '"')), NULL)
            AS ids,
        {% for name in ('citing', 'cited') %}
        trim(cells[{{ (name ~ '_column') | name }}], '" ') AS {{ name | name }},
        {% endfor %}
    FROM split
),
typed AS (
    SELECT *,
        {% for name in ('citing', 'cited') %}
        if(starts_with({{ name | name }}, 'omid:br/'), try_cast({{ name | name }}[9:] AS BIGINT), NULL)
            AS {{ (name ~ '_bare_omid') | name }},
        {% endfor %}
    FROM named
)
SELECT
    position,
    {% for name in ('citing', 'cited') %}
    {% set cell, bare = name | name, (name ~ '_bare_omid') | name %}
    coalesce({{ bare }}, try_cast(regexp_extract({{ cell }}, 'omid:br/([0-9]+)', 1) AS BIGINT))
        AS {{ (name ~ '_omid') | name }},
    if({{ bare }} IS NULL,
        normal_doi(coalesce(nullif(regexp_extract({{ cell }}, 'doi:\S+'), ''), {{ cell }})), NULL
    ) AS {{ (name ~ '_doi') | name }},
    {% endfor %}
    if(citing_omid IS NULL AND citing_doi IS NULL, citing, NULL) AS citing_other,
    regexp_extract_all(ids, '(?:^| )omid:br/([0-9]{1,18})\b', 1)::BIGINT[] AS omids,
    list_distinct([normal_doi(doi) FOR doi IN regexp_extract_all(ids, '(?:^| )(doi:\S+)', 1)]) AS dois,
    CASE
        WHEN is_meta THEN NULL
        WHEN cited_omid IS NULL AND cited_doi IS NULL THEN 'cited is not a DOI or an OMID'
        WHEN coalesce(citing, '') = '' THEN 'citing is empty'
    END AS rejection
FROM typed
-- Not the header, nor, in Meta, the rest of a title that has a line break.
WHERE if(is_meta, contains(ids, 'omid:br/'), lower(cited) IS DISTINCT FROM 'cited')
