-- The lines of a list of deleted or merged works (method: OpenAlex works, 1).
SELECT
    {{ file_id }}::BIGINT AS file_id,
    position,
    openalex_number('W', csv_cell(line, {{ id_column }})) AS work_number,
    {% if survivor_column %}
    openalex_number('W', csv_cell(line, {{ survivor_column }})) AS survivor,
    {% else %}
    NULL::BIGINT AS survivor,
    {% endif %}
    if(work_number IS NULL, 'not an OpenAlex work id', NULL) AS rejection
FROM {{ lines }} WHERE position > 1
