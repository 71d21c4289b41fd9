-- The journals that cite or are cited. SciELO's are kept first, and then the most cited.
WITH totals AS (
    FROM (
        SELECT cited_journal_id AS journal_id, sum(links_count) AS received
        FROM {{ flows }} GROUP BY ALL
    ) FULL JOIN (
        SELECT citing_journal_id AS journal_id, sum(links_count) AS given
        FROM {{ flows }} GROUP BY ALL
    ) USING (journal_id)
),
in_scielo AS (
    SELECT scielo_journal_id FROM {{ article_links }} WHERE scielo_journal_id IS NOT NULL
    {% if metrics is not none %}
    UNION SELECT journal_id FROM {{ metrics }} WHERE is_scielo = 1
    {% endif %}
)
SELECT journal_id AS item,
    {
        is_scielo: journal_id IN (FROM in_scielo),
        received: coalesce(received, 0)
    } AS priority,
    title AS label,
    journal_id AS url,
    coalesce(received, 0)::BIGINT AS "weight<Citations received>",
    coalesce(given, 0)::BIGINT AS "weight<Citations given>",
    {% for name in ('impact_2y', 'source_normalised_impact', 'network_influence') if year %}
    {{ name | name }} AS {{ ('score<' ~ name ~ ' ' ~ year ~ '>') | name }},
    {% endfor %}
FROM totals
LEFT JOIN (SELECT source_id AS journal_id, journal.title FROM {{ identities }}) USING (journal_id)
LEFT JOIN (FROM {{ indicators }} WHERE citing_year = {{ year }}) USING (journal_id)
