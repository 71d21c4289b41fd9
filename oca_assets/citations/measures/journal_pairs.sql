-- The links of the 2-year and 5-year indicators, by the journals at their two ends. `links` is as in
-- `recent_links.sql`. Those from outside any journal have a null `citing_journal_number`.
SELECT citing_year, citing_journal_number, cited_journal_number,
    count(if(age <= 2, 1, NULL)) AS links_2y,
    count(*) AS links_5y
FROM {{ links }}
GROUP BY ALL
