-- The years whose figures are provisional ("The method" in docs/evaluate.md).
SELECT publication_year FROM (
    SELECT publication_year, {% include "indicators/completeness.sql" %}
    FROM unnest({{ years }}::INTEGER[]) AS years (publication_year)
)
{% if span.name == 'all_time' %}
WHERE publication_year + 2 >= coalesce(year(release_date), {{ periods.last_citing_year }})
{% else %}
-- Without a release's date, nothing shows that a window has closed.
WHERE {{ span.name }}_is_complete IS DISTINCT FROM 1
{% endif %}
