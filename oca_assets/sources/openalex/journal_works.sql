-- The works that have a journal, and for those that are not countable the first reason that applies.
SELECT work_number, publication_year, journals[1].number AS journal_number, title, type,
    {% include "sources/openalex/uncounted_reason.sql" %} AS reason,
    if(reason IS NULL, NULL, doi) AS doi
FROM {{ live_works }}
WHERE journal_number IS NOT NULL
