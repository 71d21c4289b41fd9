-- A row for each output. The lists of authors are most of the scan's bytes, so they only stream past:
-- of several versions, the one that gives the authors takes everything else from the gathered row.
SELECT * EXCLUDE (funders, publisher, access)
    REPLACE (struct_update(details, funders := funders, publisher := publisher, access := access) AS details)
FROM (
    SELECT output_number, output_year, output_type, output_journal, article_id, details,
        {% for name in gathered.columns if name not in ('output_number', 'authors_from') %}
        if(authors_from IS NULL, alone.{{ name | name }}, gathered.{{ name | name }}) AS {{ name | name }},
        {% endfor %}
    FROM {{ alone }} AS alone LEFT JOIN {{ gathered }} AS gathered USING (output_number)
    WHERE authors_from IS NULL OR authors_from = work_number
)
