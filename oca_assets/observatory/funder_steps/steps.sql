-- Each concept's parent, or that parent's successor. A parent that the registry lacks is none.
SELECT child, current_doi AS parent
FROM (SELECT funder_doi AS child, unnest(parents) AS funder_doi FROM {{ registry }})
JOIN {{ registry }} USING (funder_doi)
