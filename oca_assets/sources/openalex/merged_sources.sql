-- The lines of a list of merged sources (method: OpenAlex works, 3).
SELECT
    {{ file_id }}::BIGINT AS file_id,
    position,
    openalex_number('S', csv_cell(line, {{ id_column }})) AS source_number,
    openalex_number('S', csv_cell(line, {{ survivor_column }})) AS survivor,
    if(source_number IS NULL OR survivor IS NULL, 'not two OpenAlex source ids', NULL) AS rejection
FROM {{ lines }} WHERE position > 1
