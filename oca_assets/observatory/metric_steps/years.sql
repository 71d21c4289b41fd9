-- What is the same for every entity of a year.
SELECT publication_year, {{ reference_set }}::VARCHAR AS reference_set,
    {% include "indicators/completeness.sql" %}
FROM (SELECT DISTINCT publication_year FROM {{ outputs }})
