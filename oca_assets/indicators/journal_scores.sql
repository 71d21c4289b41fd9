SELECT
    *,
    {{ level }} AS category_level,
    flag(journal_publications_count >= {{ min_publications }}) AS is_comparable,
    {% include "indicators/completeness.sql" %}
FROM {{ figures }} JOIN {{ journals }} USING (journal_id, publication_year)
