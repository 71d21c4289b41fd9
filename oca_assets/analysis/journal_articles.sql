-- The SciELO articles that SciELO, OpenAlex or the links place in this journal and year.
SELECT article_id, title, doi, reason, non_research_type, joins, works, work_id, publication_year,
    openalex_url('S', journal.number) AS journal_id, combined.type AS work_type,
    flag(is_retracted = 1 AND counts_unless_retracted = 1) AS is_retracted
FROM {{ links }}
-- The first test is cheap, and spares most rows the nested ones.
WHERE (scielo_year = {{ year }} OR publication_year = {{ year }} OR len(works) > 1) AND (
    coalesce(scielo_journal_id, scielo_issns[1]) = {{ id }} AND scielo_year = {{ year }}
    OR journal_id = {{ id }} AND publication_year = {{ year }}
    OR list_bool_or([w.journal_id = {{ id }} AND w.publication_year = {{ year }} FOR w IN works])
)
ORDER BY article_id
