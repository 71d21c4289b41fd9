-- The lines of a list of deleted or merged entities.
SELECT
    {{ file_id }}::BIGINT AS file_id,
    position,
    openalex_id({{ kind.prefix }}, {{ kind.rest }}, csv_cell(line, {{ id_column }})) AS id,
    if(id IS NULL, 'not an id of OpenAlex''s ' || {{ folder }}, NULL) AS rejection
FROM {{ lines }} WHERE position > 1
