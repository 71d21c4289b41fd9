-- A line of OpenCitations as a citation, or, in Meta, as one work's OMIDs and DOIs.
-- A cell can list several identifiers: "omid:br/061 doi:10.1/a". The Index has billions of cells
-- that hold only an OMID: they are kept as numbers, and skip all other work on text.
WITH split AS (
    SELECT * EXCLUDE (line), try(decode(line)) AS text,
        CASE
            WHEN NOT contains(text, '"') THEN string_split(text, ',')
            -- Meta's lines are long, and only their first cell is wanted.
            WHEN id_column = 1 AND omid_column = 0 THEN [regexp_extract(text, '^("[^"]*"|[^,]*)')]
            ELSE regexp_extract_all(rtrim(text, E'\r\n') || ',', '("(?:[^"]|"")*"|[^,]*),', 1)
        END AS cells
    FROM {{ records }}
),
named AS (
    SELECT position, id_column > 0 AS is_meta,
        if(is_meta, replace(concat_ws(' ', cells[id_column], cells[omid_column]), '"', ''), NULL) AS ids,
        {% for name in ('citing', 'cited') %}
        {% set cell, bare = (name ~ '_cell') | name, (name ~ '_bare_omid') | name %}
        cells[{{ (name ~ '_column') | name }}] AS {{ cell }},
        if(starts_with({{ cell }}, 'omid:br/'), try_cast(replace({{ cell }}, 'omid:br/', '') AS BIGINT), NULL)
            AS {{ bare }},
        if({{ bare }} IS NULL, trim({{ cell }}, E'" \r\n'), NULL) AS {{ name | name }},
        {% endfor %}
    FROM split
)
SELECT
    position,
    {% for name in ('citing', 'cited') %}
    {% set text, bare = name | name, (name ~ '_bare_omid') | name %}
    coalesce({{ bare }}, try_cast(regexp_extract({{ text }}, 'omid:br/([0-9]+)', 1) AS BIGINT))
        AS {{ (name ~ '_omid') | name }},
    if({{ text }} IS NULL, NULL,
        normal_doi(coalesce(nullif(regexp_extract({{ text }}, 'doi:\S+'), ''), {{ text }}))
    ) AS {{ (name ~ '_doi') | name }},
    {% endfor %}
    if(citing_omid IS NULL AND citing_doi IS NULL, citing, NULL) AS citing_other,
    regexp_extract_all(ids, '(?:^| )omid:br/([0-9]{1,18})\b', 1)::BIGINT[] AS omids,
    list_distinct([normal_doi(doi) FOR doi IN regexp_extract_all(ids, '(?:^| )(doi:\S+)', 1)]) AS dois,
    CASE
        WHEN is_meta THEN NULL
        WHEN cited_omid IS NULL AND cited_doi IS NULL THEN 'cited is not a DOI or an OMID'
        WHEN citing_omid IS NULL AND coalesce(citing, '') = '' THEN 'citing is empty'
    END AS rejection
FROM named
-- Not the header, nor, in Meta, the rest of a title that has a line break.
WHERE if(is_meta, contains(ids, 'omid:br/'), lower(cited) IS DISTINCT FROM 'cited')
