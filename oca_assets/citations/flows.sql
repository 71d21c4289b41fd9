SELECT citing_journal_number, cited_journal_number, citing_year, cited_year, bucket,
    count(*) AS links_count,
    count(*) FILTER (cited_is_citable) AS links_to_citable_count
FROM {{ links }}
GROUP BY ALL
