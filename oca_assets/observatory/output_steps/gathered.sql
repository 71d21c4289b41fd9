-- "Outputs": one row for the versions of an article, or the copies of a work.
WITH gathered AS (
    SELECT
        output_number,
        any_value(article_id) AS article_id,
        list(openalex_url('W', work_number) ORDER BY work_number <> output_number, is_xpac, place)
            AS all_work_ids,
        as_set(list(doi)) AS dois,
        bool_or(is_retracted) AS is_retracted,
        -- A translation or a copy often lacks what the original has.
        arg_min(work_number, (coalesce(details.authorships_count, 0) = 0, place)) AS authors_from,
        as_set(flatten(list(details.funders))) AS funders,
        arg_min(details.publisher, place) AS publisher,
        arg_min(details.access, place) AS access,
        -- An output is as open as its most open version.
        arg_min(access_class, list_position({{ classes }}, access_class)) AS access_class,
        bool_or(is_free) AS is_free,
        max(fee) AS fee,
        as_set(flatten(list(details.sdgs))) AS sdgs,
        bool_or(is_green) AS is_green,
        bool_or(is_in_unpaywall) AS is_in_unpaywall,
        count(is_open) > 0 AS is_access_known,
        list_sort(list(doi) FILTER (is_credited)) AS credited_dois,
        sum(citations_crossref)::BIGINT AS citations_crossref,
        list_sum([
            cited.citations
            FOR cited IN list(DISTINCT {work: coalesce(other_first_doi, doi), citations: citations_opencitations})
        ])::BIGINT AS citations_opencitations,
        sum(mentions_count)::BIGINT AS mentions_count,
        -- For copies of one work. An article has these from its links.
        {
            title: arg_min(title, place),
            language: arg_min(language, place),
            doi: min(doi),
            category: of_first_classified(category_of(versions), versions, place),
            citations_openalex: sum(citations_total)::BIGINT
        } AS copies
    FROM {{ versions }} AS versions
    GROUP BY output_number
),
articles AS (
    SELECT article_id, scielo_collection, {
        title: combined.title, language: combined.language, doi: combined.doi,
        category: combined.category, citations_openalex: combined.citations_total
    } AS article
    FROM {{ links }}
)
SELECT * EXCLUDE (article_id, copies, article), unnest(coalesce(article, copies))
FROM gathered LEFT JOIN articles USING (article_id)
