-- The live works, each with the journal that its first source is (method: OpenAlex works, 3).
SELECT works.* REPLACE (
    if(moved.journal IS NULL, journals, list_prepend(as_named(moved.journal, journals[1]), journals[2:]))
        AS journals
)
FROM (
    SELECT *
    {% if deleted %}
        REPLACE ([j FOR j IN journals IF NOT list_contains({{ deleted }}, j.number)] AS journals)
    {% endif %}
    FROM {{ live_works }}
) AS works
LEFT JOIN {{ moved }} AS moved ON moved.source_number = journals[1].number
