-- The authors' institutions and countries, for some outputs. Someone who is listed twice has one `seat`.
SELECT place, coalesce(first_seat, seat) AS seat, organisation, country
FROM {{ authorships }}
JOIN {{ outputs }} USING (output_number)
LEFT JOIN {{ first_seats }} USING (output_number, person)
WHERE organisation IS NOT NULL OR country IS NOT NULL
