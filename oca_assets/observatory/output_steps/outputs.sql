-- "Outputs and access": one row for each output.
WITH gathered AS (
    SELECT
        output_id,
        min(article_id) AS article_id,
        list(openalex_url('W', work_number) ORDER BY openalex_url('W', work_number) <> output_id, is_xpac, place)
            AS all_work_ids,
        as_set(list(doi)) AS dois,
        bool_or(is_retracted) AS is_retracted,
        -- A translation or a copy often lacks what the original has.
        struct_update(
            arg_min(details, (coalesce(len(details.authorships), 0) = 0, place)),
            funders := as_set(flatten(list(details.funders))),
            publisher := arg_min(details.publisher, place),
            access := arg_min(details.access, place)
        ) AS details,
        -- For copies of one work. An article has these from its links.
        {
            publication_year: min(publication_year),
            type: arg_min(type, place),
            title: arg_min(title, place),
            language: arg_min(language, place),
            doi: min(doi),
            journal: arg_min(journals[1], place),
            category: of_first_classified(category_of(versions), versions, place),
            citations_total: sum(citations_total)::BIGINT
        } AS copies
    FROM {{ versions }} AS versions
    GROUP BY output_id
),
described AS (
    SELECT openalex_url('W', work_number) AS output_id, [output_id] AS all_work_ids, as_set([doi]) AS dois,
        is_retracted, details, publication_year, type, title, language, doi, journals[1] AS journal,
        category_of(works) AS category, citations_total
    FROM {{ other_works }} AS works ANTI JOIN {{ versions }} USING (work_number)

    UNION ALL BY NAME
    SELECT * EXCLUDE (copies), unnest(copies) FROM gathered WHERE article_id IS NULL

    UNION ALL BY NAME
    SELECT * EXCLUDE (copies)
    FROM gathered JOIN (SELECT article_id, unnest(combined) FROM {{ links }}) USING (article_id)
)
SELECT
    * REPLACE (doi_url(doi) AS doi, flag(is_retracted) AS is_retracted),
    unnest(category),
    coalesce(type, 'unknown') AS output_type,
    openalex_url('S', journal.number) AS journal_id,
    journal.title AS journal_title,
    citations_total AS citations_openalex,
    count_authors(details) AS authors_count,
    flag(is_list_cut(details) OR details.is_authors_truncated) AS is_authors_truncated,
    {{ periods.release_date }}::DATE AS release_date,
    {{ reference_set }} AS reference_set
FROM described
JOIN {{ figures }} USING (output_id)
