-- By the article's SciELO year and journal, wherever its row lands.
SELECT
    scielo_year AS publication_year,
    scielo_journal_key(scielo_journal_id, scielo_issns, scielo_journal_title) AS journal_key,
    coalesce(array_to_string(links.scielo_collection, ';'), '') AS scielo_collection,
    min(scielo_journal_id) AS journal_id,
    -- An article that a correction moved here gives the journal neither its title nor its ISSNs.
    coalesce(min(scielo_journal_title) FILTER (moved_to IS NULL), min(moved_to.title)) AS journal_title,
    as_set(coalesce(flatten(list(scielo_issns) FILTER (moved_to IS NULL)), min(moved_to.issns)))
        AS journal_issns,
    sum(len(records)) AS records_count,
    count(*) AS articles_count,
    count(*) - count(reason) AS matched_count,
    count(reason) AS unmatched_count,
    {% for reason in reasons %}
    count(*) FILTER (reason = {{ reason }}) AS {{ ('unmatched_' ~ reason ~ '_count') | name }},
    {% endfor %}
    articles_count - unmatched_no_doi_count AS with_doi_count,
    with_doi_count - unmatched_not_in_openalex_count AS found_count,
    100 * found_count / articles_count AS coverage_pct
FROM {{ links }} AS links
WHERE scielo_year IN {{ years }}
GROUP BY 1, 2, 3
