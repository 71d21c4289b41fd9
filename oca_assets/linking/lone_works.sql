-- "Outputs": a work that `versions` lacks is its own output, if it is one at all.
SELECT works.*, work_number AS output_number, publication_year AS output_year, type AS output_type,
    journals[1] AS output_journal, NULL::VARCHAR AS article_id, work_number AS place
FROM {{ live_works }} AS works ANTI JOIN {{ versions }} USING (work_number)
WHERE is_output(works) {% if years is not none %}AND publication_year IN {{ years }}{% endif %}
