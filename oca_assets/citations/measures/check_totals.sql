-- The years whose journals' numerators are not the links, counted without regard to journals.
WITH by_years AS MATERIALIZED (
    SELECT citing_year, cited_year, citing_is_citable, count(*) AS links
    FROM {{ links }} WHERE cited_is_citable AND citing_year - cited_year BETWEEN -3 AND 5
    GROUP BY ALL
),
counted AS (
    SELECT y AS citing_year, [
        sum(if(y = citing_year AND y - cited_year IN (1, 2), links, 0)),
        sum(if(y = citing_year AND y > cited_year, links, 0)),
        sum(if(citing_is_citable AND y >= citing_year AND y - cited_year BETWEEN 0 AND 3, links, 0))
    ] AS in_links
    FROM (SELECT *, citing_year + later AS y FROM by_years, range(4) AS years (later))
    WHERE y <= {{ last_year }}
    GROUP BY y
),
found AS (
    SELECT citing_year, [sum(links_2y), sum(links_5y), sum(links_4y)] AS in_indicators
    FROM {{ indicators }} GROUP BY ALL
)
FROM counted FULL JOIN found USING (citing_year)
WHERE coalesce(in_links, [0, 0, 0]) IS DISTINCT FROM coalesce(in_indicators, [0, 0, 0])
