-- Each source with the journal that it is (method: OpenAlex works, 3). `moved` has the sources whose
-- journal goes by another id, and a null `number` for those that OpenAlex deleted.
WITH sources AS (
    SELECT source_number, rule, if(rule IS NULL, source_number, number) AS number, is_seen
    FROM (SELECT DISTINCT source_number, true AS is_seen FROM {{ forms }})
    FULL JOIN (
        FROM {{ moved }}
        UNION ALL BY NAME
        -- A survivor that no work names yet.
        SELECT DISTINCT number AS source_number FROM {{ moved }} WHERE number IS NOT NULL
    ) USING (source_number)
),
journals AS (
    SELECT
        number,
        -- As the latest work describes it, under its own id if any does.
        max({is_own: source_number = number, last_year: last_year, form: journal}).form AS form,
        as_set(flatten(list(journal.issns))) AS issns,
        min(first_year) AS first_year, nullif(max(last_year), 0) AS last_year
    FROM sources JOIN {{ forms }} USING (source_number)
    GROUP BY number
)
SELECT
    source_number,
    openalex_url('S', source_number) AS source_id,
    openalex_url('S', number) AS journal_id,
    rule,
    if(number IS NULL, NULL, struct_update(form, number := number, issns := issns)) AS journal,
    first_year,
    last_year
FROM sources LEFT JOIN journals USING (number)
WHERE form IS NOT NULL OR is_seen
