-- One row for each article: its works, and the row that they make or the reason why they make none
-- (method: Linking, 3 to 6).
WITH linked AS NOT MATERIALIZED (FROM {{ versions }}),
versions AS (
    SELECT
        article_id,
        list({
            work_id: openalex_url('W', work_number), linked_by: linked_by, is_countable: is_countable,
            is_xpac: is_xpac, publication_year: publication_year, language: language, doi: doi_url(doi),
            journal_id: openalex_url('S', journals[1].number),
            citations_total: citations_total, citations_by_year: coalesce(citations_by_year, [])
        } ORDER BY place) AS works,
        flatten(list(coalesce(journals, []) ORDER BY place)) AS journals,
        arg_min(journals[1], place) FILTER (counts_unless_retracted) AS openalex_journal,
        arg_min(journals[1], place) AS any_journal,
        arg_min({
            work_id: openalex_url('W', work_number),
            publication_year: article_year(publication_year, scielo_year),
            type: type, title: title, language: language, doi: doi
        }, place) FILTER (counts_unless_retracted OR is_output) AS lead,
        list(language) AS work_languages,
        of_first_classified(category_of(linked), linked, place) AS category,
        -- Of the work that gave the category, since it decides between that category's names.
        coalesce(of_first_classified(updated_at, linked, place), max(updated_at)) AS updated_at,
        sum(citations_total) AS citations_total,
        bool_or(is_retracted) AS is_retracted,
        bool_or(counts_unless_retracted) AS counts_unless_retracted
    FROM linked
    GROUP BY article_id
),
yearly AS (
    SELECT article_id, list_sort(list({year: year, citations: citations})) AS citations_by_year
    FROM (
        SELECT article_id, entry.year AS year, sum(entry.citations) AS citations
        FROM (SELECT article_id, unnest(citations_by_year) AS entry FROM linked)
        GROUP BY ALL
    )
    GROUP BY article_id
),
lost AS (
    SELECT article_id, bool_or(NOT is_unlinked) AS was_taken,
        list_sort(list({
            work_id: openalex_url('W', work_number), doi: doi, taken_by: if(is_unlinked, NULL, winner)
        })) AS lost_works
    FROM {{ claims }}
    WHERE winner IS DISTINCT FROM article_id
    GROUP BY article_id
),
by_issn AS (
    SELECT article_id, arg_min(journal, journal.number) AS journal_with_issn
    FROM (SELECT article_id, unnest(journal_issns) AS issn FROM {{ articles }})
    JOIN (SELECT journal, unnest(journal.issns) AS issn FROM {{ identities }}) USING (issn)
    GROUP BY article_id
),
corrected AS (
    SELECT article_id, arg_min(journal, journal.number) AS corrected_journal
    FROM {{ decided }} JOIN {{ identities }} ON source_number = number
    WHERE action = 'set_journal'
    GROUP BY article_id
),
judged AS (
    SELECT
        *,
        coalesce(
            [j FOR j IN journals IF list_has_any(j.issns, journal_issns)][1], journal_with_issn
        ) AS scielo_journal,
        coalesce(corrected_journal, scielo_journal, openalex_journal) AS chosen_journal,
        CASE
            WHEN works IS NULL AND len(dois) = 0 THEN 'no_doi'
            WHEN works IS NULL AND was_taken THEN 'doi_taken'
            WHEN works IS NULL THEN 'not_in_openalex'
            WHEN NOT works[1].is_countable THEN 'not_countable'
            WHEN chosen_journal IS NULL THEN 'no_journal'
        END AS reason,
        reason IS NULL AS is_matched,
        if(lead IS NULL, NULL, struct_insert(
            struct_update(lead, language := coalesce(language, lead.language)),
            journal := coalesce(chosen_journal, any_journal),
            category := category,
            citations_total := citations_total
        )) AS combined
    FROM {{ articles }}
    LEFT JOIN versions USING (article_id)
    LEFT JOIN yearly USING (article_id)
    LEFT JOIN lost USING (article_id)
    LEFT JOIN by_issn USING (article_id)
    LEFT JOIN corrected USING (article_id)
)
SELECT
    article_id,
    judged.publication_year AS scielo_year,
    collection AS scielo_collection,
    pid_v2 AS scielo_pid_v2,
    records, joins, title, titles, generic_titles, dois, non_research_type,
    journal_title AS scielo_journal_title,
    journal_issns AS scielo_issns,
    journal_country AS scielo_country,
    openalex_url('S', coalesce(corrected_journal, scielo_journal).number) AS scielo_journal_id,
    if(corrected_journal.number IS DISTINCT FROM scielo_journal.number, corrected_journal, NULL)
        AS moved_to,
    reason,
    coalesce(works, []) AS works,
    coalesce(lost_works, []) AS lost_works,
    combined,
    if(is_matched, combined.work_id, article_id) AS work_id,
    if(is_matched, combined.publication_year, judged.publication_year) AS publication_year,
    if(is_matched, combined.language, language) AS language,
    as_set(list_concat(languages, if(is_matched, work_languages, []))) AS languages,
    doi_url(if(is_matched, combined.doi, doi)) AS doi,
    if(is_matched, chosen_journal, NULL) AS journal,
    CASE
        WHEN NOT is_matched THEN NULL
        WHEN corrected_journal IS NOT NULL THEN 'correction'
        WHEN scielo_journal IS NOT NULL THEN 'issn'
        ELSE 'openalex'
    END AS journal_rule,
    {% for name in category %}
    if(is_matched, category.{{ name | name }}, NULL) AS {{ name | name }},
    {% endfor %}
    if(is_matched, citations_total, 0) AS citations_total,
    if(is_matched, coalesce(citations_by_year, []), []) AS citations_by_year,
    flag(is_retracted) AS is_retracted,
    flag(counts_unless_retracted AND chosen_journal IS NOT NULL) AS counts_unless_retracted,
    if(is_matched, updated_at, NULL) AS updated_at
FROM judged
