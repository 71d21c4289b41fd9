WITH versions AS MATERIALIZED (
    FROM {{ live_works }} JOIN {{ linked }} USING (work_number) WHERE output_year IN {{ years }}
),
merged AS (
    SELECT
        output_id,
        min(article_id) AS article_id,
        list(openalex_url('W', work_number) ORDER BY is_xpac, place) AS all_work_ids,
        as_set(list(doi)) AS dois,
        -- A translation often lacks what the original has.
        {
            authorships: arg_min(details.authorships, place) FILTER (len(details.authorships) > 0),
            funders: as_set(flatten(list(details.funders))),
            publisher: arg_min(details.publisher, place),
            access: arg_min(details.access, place)
        } AS details
    FROM versions GROUP BY output_id
),
leads AS (
    SELECT openalex_url('W', work_number) AS output_id, publication_year, doi, type, title, language,
        [output_id] AS all_work_ids, as_set([doi]) AS dois, details, journals[1] AS journal,
        citations_total AS citations_openalex, unnest(category_of(works))
    FROM {{ live_works }} AS works ANTI JOIN {{ linked }} USING (work_number)
    WHERE publication_year IN {{ years }} AND NOT is_xpac

    UNION ALL BY NAME
    SELECT output_id, publication_year, doi, type, title, language, all_work_ids, dois, details, journal,
        citations_total AS citations_openalex, unnest(category)
    FROM merged JOIN (SELECT article_id, unnest(combined) FROM {{ links }}) USING (article_id)
)
SELECT
    * REPLACE (doi_url(doi) AS doi),
    coalesce(type, 'unknown') AS output_type,
    openalex_url('S', journal.number) AS journal_id,
    journal.title AS journal_title,
    coalesce(len([a FOR a IN details.authorships IF a IS NOT NULL]), 0) AS authors_count,
    {{ periods.release_date }}::DATE AS release_date
FROM leads
JOIN {{ figures }} USING (output_id)
LEFT JOIN (SELECT work_id AS output_id, COLUMNS('^(score|top)_') FROM {{ scores }}) USING (output_id)
