-- Every country that an author may have, with the areas that it is in.
FROM (
    SELECT country FROM {{ authorships }} UNION SELECT country_code FROM {{ organisations }}
)
LEFT JOIN {{ geography }} USING (country)
WHERE country <> ''
