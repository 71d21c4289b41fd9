WITH split AS (
    SELECT position, regexp_extract_all(
        rtrim(try(decode(line)), E'\r\n') || ',', '("(?:[^"]|"")*"|[^,]*),', 1
    ) AS cells
    FROM {{ records }}
),
named AS (
    SELECT position,
        {% for name in ('citing', 'cited') %}
        trim(cells[{{ header.index(name) + 1 }}], '" ') AS {{ name | name }},
        -- A cell can list several identifiers: "omid:br/061 doi:10.1/a".
        normal_doi(coalesce(nullif(regexp_extract({{ name | name }}, 'doi:\S+'), ''), {{ name | name }}))
            AS {{ (name ~ '_doi') | name }},
        {% endfor %}
    FROM split
)
SELECT
    position,
    cited_doi AS doi,
    md5(coalesce(citing_doi, citing) || ' ' || cited_doi)::UUID AS record_key,
    NULL::VARCHAR AS updated,
    -- A work that cites itself has no citation by that.
    coalesce(
        citing_doi = cited_doi
        OR nullif(regexp_extract(citing, 'omid:\S+'), '') = regexp_extract(cited, 'omid:\S+'),
        false
    ) AS is_deleted,
    CASE
        WHEN doi IS NULL AND starts_with(cited, 'omid:')
            THEN 'cited is an OMID and no DOI; use a dump that has DOIs'
        WHEN doi IS NULL THEN 'cited is not a DOI'
        WHEN coalesce(citing, '') = '' THEN 'citing is empty'
    END AS rejection
FROM named
WHERE lower(cited) IS DISTINCT FROM 'cited'
