-- The authors' institutions and countries, for some outputs. Someone who is listed twice has one `position`.
SELECT index, coalesce(first_position, position) AS position, organisation, country,
    coalesce(is_ever_paying, is_paying) AS is_paying
FROM {{ authorships }}
JOIN {{ outputs }} USING (output_number)
LEFT JOIN {{ first_positions }} USING (output_number, person)
WHERE organisation IS NOT NULL OR country IS NOT NULL
