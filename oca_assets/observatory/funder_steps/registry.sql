-- Each concept of the Funder Registry, with the one that it counts as: its successor, or itself.
WITH ends AS (
    SELECT ror AS funder_doi, successor FROM {{ successors }}
    WHERE successor IN (SELECT funder_doi FROM {{ registry }})  -- some links dangle
)
SELECT funder_doi, coalesce(successor, funder_doi) AS current_doi, name, country_code, funder_kind,
    parents
FROM {{ registry }} LEFT JOIN ends USING (funder_doi)
