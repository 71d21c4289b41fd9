-- One row for each author of an output and institution that the author names.
SELECT DISTINCT output_id, publication_year, person, part, entity_id, country_code
FROM (
    SELECT output_id, publication_year, person, part,
        unnest([organisation_key(i.id, i.ror, i.display_name) FOR i IN institutions]) AS alias
    FROM {{ authorships }}
)
JOIN (SELECT entity_id, country_code, unnest(aliases) AS alias FROM {{ institutions }}) USING (alias)
