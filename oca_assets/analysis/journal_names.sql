-- Each journal with the title to show and all its titles. With an `id` or an `issn`, only those that have it.
SELECT journal_id, arg_min(title, (source, title)) AS title, as_set(list(title)) AS titles
FROM (
    {% if identities is defined %}
    SELECT journal_id, journal.title AS title, 0 AS source FROM {{ identities }}
    {% if issn %} WHERE journal.issn_l = {{ issn }} OR {{ issn }} IN journal.issns {% endif %}
    {% if id %} WHERE source_id = {{ id }} {% endif %}
    {% else %}
    FROM (
        SELECT DISTINCT journal_id, journal_title AS title, 0 AS source FROM {{ metrics }}
        {% if issn %} WHERE journal_issn = {{ issn }} OR {{ issn }} IN journal_issns {% endif %}
        UNION
        SELECT DISTINCT scielo_journal_id, scielo_journal_title, 1 FROM {{ links }}
        {% if issn %} WHERE {{ issn }} IN scielo_issns {% endif %}
    )
    {% if id %} WHERE journal_id = {{ id }} {% endif %}
    {% endif %}
)
WHERE journal_id IS NOT NULL
GROUP BY journal_id
ORDER BY title, journal_id
