-- The workbook's rows that name no journal here, and those that disagree about one journal and year.
WITH listed AS MATERIALIZED (FROM {{ listed }})

SELECT DISTINCT coalesce(journal_id, array_to_string(journal_issns, ' ')) AS journal_id,
    'matches no journal' AS problem
FROM {{ workbook }} ANTI JOIN listed USING (list_number, listed_as)
{% for name in texts %}
UNION
SELECT journal_id, {{ 'is listed under several ids that differ in ' ~ name }}
FROM listed
GROUP BY journal_id, publication_year, list_number HAVING count(DISTINCT text_{{ loop.index0 }}) > 1
{% endfor %}
ORDER BY problem DESC, journal_id
