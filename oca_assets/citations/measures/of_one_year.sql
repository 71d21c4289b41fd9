-- "Journal indicators" in docs/citations.md: all that comes from the links of one citing year.
FROM (
    SELECT cited_journal_number AS journal_number, citing_year,
        sum(links_2y)::BIGINT AS links_2y,
        sum(if(citing_journal_number = cited_journal_number, links_2y, 0))::BIGINT AS self_links_2y,
        sum(links_5y)::BIGINT AS links_5y
    FROM {{ pairs }}
    GROUP BY ALL
)
LEFT JOIN ({% include "citations/measures/weighted_links.sql" %}) USING (journal_number, citing_year)
FULL JOIN {{ network }} USING (journal_number, citing_year)
