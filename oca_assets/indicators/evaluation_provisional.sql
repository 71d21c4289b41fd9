-- The years whose figures are provisional ("The method" in docs/evaluate.md).
SELECT publication_year FROM (
    SELECT publication_year, {% include "indicators/completeness.sql" %}
    FROM unnest({{ years }}::INTEGER[]) AS years (publication_year)
)
{% if span.name == 'all_time' %}
WHERE publication_year + 2 >= year(release_date)
{% else %}
WHERE {{ span.name }}_is_complete = 0
{% endif %}
