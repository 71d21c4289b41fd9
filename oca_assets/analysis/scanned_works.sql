-- The live works of these years that name one of the journal's `sources`, and the leads of its
-- `counted` rows, which SciELO's record can have brought from another journal or year.
SELECT work_number, title, publication_year, type, is_xpac, is_retracted, journals,
    coalesce(is_paratext, false) AS is_paratext  -- a home of format 1 does not know it
FROM {{ scan }}
WHERE work_number IN {{ counted }} OR (
    publication_year BETWEEN {{ years[0] }} AND {{ years[-1] }}
    AND (
        -- Faster than `list_has_any`, and most journals have one source.
        {% for source in sources %}
        list_contains([journal.number FOR journal IN journals], {{ source }}) OR
        {% endfor %} false
    )
)
