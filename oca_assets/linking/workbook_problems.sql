-- The workbook's ids that are no journal here, and its rows that disagree about one journal and year.
WITH listed AS (
    SELECT workbook.* REPLACE (identities.journal_id AS journal_id), workbook.journal_id AS source_id
    FROM {{ workbook }} AS workbook
    LEFT JOIN {{ identities }} AS identities ON identities.source_id = workbook.journal_id
)
SELECT DISTINCT source_id AS journal_id, 'matches no journal' AS problem
FROM listed WHERE journal_id IS NULL
{% for name in texts %}
UNION
SELECT journal_id, {{ 'is listed under several ids that differ in ' ~ name }}
FROM listed WHERE journal_id IS NOT NULL
GROUP BY journal_id, publication_year HAVING count(DISTINCT {{ name | name }}) > 1
{% endfor %}
ORDER BY problem DESC, journal_id
