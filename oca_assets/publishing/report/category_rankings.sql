-- Each journal's figures in each of its categories, in one year and at one level. They have no intervals.
SELECT without_openalex_url(category_openalex_id) AS id, position, json_array(
    position, journal_publications_count, cohort_impact_is_comparable,
    {% for span in periods.spans %}
    {% set top_share = ('top_10pct_' ~ span.name ~ '_fractional_share_pct') | name %}
    -- A cohort has top weights wherever it has scores.
    [if({{ top_share }} IS NULL, NULL, shown(journal_impact_cohort{{ span.suffix }})), NULL, NULL, shown({{ top_share }})],
    {% endfor %}
) AS row
FROM {{ metrics }} JOIN {{ listed }} USING (journal_id)
