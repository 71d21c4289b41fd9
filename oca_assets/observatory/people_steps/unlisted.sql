-- The claims of those whom the output does not list already, as far as `key` tells.
FROM {{ claims }}
ANTI JOIN (
    SELECT output_number, claims.person
    FROM {{ listed }} JOIN {{ claims }} AS claims USING (output_number, {{ key | name }})
) USING (output_number, person)
