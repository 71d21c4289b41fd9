SELECT
    openalex_url('W', work_number) AS work_id,
    publication_year,
    language,
    doi_url(doi) AS doi,
    {% include "sources/openalex/row_columns.sql" %}
FROM (SELECT *, journals[1] AS journal FROM {{ live_works }})
WHERE {{ is_countable }} AND journal IS NOT NULL AND publication_year IS NOT NULL
