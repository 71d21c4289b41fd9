-- Each journal with all its titles, and the one to show: the latest in the results. With an `id` or an
-- `issn`, only those that have it.
WITH names (journal_id, source_id, title, issns, preference) AS (
{% if among == 'results' %}
    -- By the links too, since a SciELO journal can have no counted article at all.
    SELECT DISTINCT journal_id, journal_id, journal_title, list_append(journal_issns, journal_issn),
        -publication_year
    FROM {{ metrics }}
    UNION ALL
    SELECT DISTINCT scielo_journal_id, scielo_journal_id, scielo_journal_title, scielo_issns, 1
    FROM {{ links }} WHERE moved_to IS NULL
{% elif among == 'openalex' %}
    -- All of a journal's works may be of other types.
    SELECT journal_id, source_id, journal.title, list_append(journal.issns, journal.issn_l), 0
    FROM {{ identities }}
{% else %}
    -- One that OpenAlex does not know goes by its ISSN.
    SELECT DISTINCT scielo_issns[1], NULL::VARCHAR, scielo_journal_title, scielo_issns, 0
    FROM {{ links }} WHERE scielo_journal_id IS NULL
{% endif %}
)
SELECT journal_id, arg_min(title, (preference, title)) AS shown, as_set(list(title)) AS titles
FROM names
WHERE journal_id IS NOT NULL
    {% if issn %} AND list_contains(issns, {{ issn }}) {% endif %}
    {% if id %} AND source_id = {{ id }} {% endif %}
GROUP BY journal_id
ORDER BY shown, journal_id
