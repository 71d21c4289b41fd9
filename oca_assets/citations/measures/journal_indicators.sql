-- "Journal indicators" in docs/citations.md. A ratio with nothing to divide by is null.
WITH counts AS (
    SELECT * REPLACE (
        {% for name in ('links_2y', 'self_links_2y', 'links_5y', 'links_4y',
                        'h5_index', 'weighted_links') %}
        coalesce({{ name | name }}, 0) AS {{ name | name }},
        {% endfor %}
    ),
    count(weighted_links) OVER (PARTITION BY citing_year) > 0 AS any_journal_qualifies
    FROM {{ sizes }}
    LEFT JOIN {{ of_one_year }} USING (journal_number, citing_year)
    LEFT JOIN {{ of_several_years }} USING (journal_number, citing_year)
)
SELECT *,
    openalex_url('S', journal_number) AS journal_id,
    links_2y / nullif(citable_outputs_2y, 0) AS impact_2y,
    (links_2y - self_links_2y) / nullif(citable_outputs_2y, 0) AS impact_2y_without_self,
    100 * self_links_2y / nullif(links_2y, 0) AS self_citation_pct,
    links_5y / nullif(citable_outputs_5y, 0) AS impact_5y,
    links_4y / nullif(citable_outputs_4y, 0) AS citations_per_item_4y,
    if(any_journal_qualifies, 3 * weighted_links / nullif(citable_outputs_3y, 0), NULL)
        AS source_normalised_impact,
    {% include "citations/measures/completeness.sql" %}
FROM counts LEFT JOIN {{ titles }} USING (journal_number)
