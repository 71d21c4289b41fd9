-- Each cohort's mean score and mean top weights, from the figures of its journals.
SELECT publication_year, category_openalex_id, [
    {% for span in periods.spans %}
    -- A journal's impact is its mean score, but 0 and not 1 in an uncited cohort. It also has a
    -- value for a window without data, which has neither top weights nor scores.
    mean_of_journals(
        if(top_10pct_{{ span.name }}_fractional_share_pct IS NULL, NULL,
           journal_impact_cohort{{ span.suffix }} + flag(category_citations_mean{{ span.suffix }} = 0)),
        journal_publications_count
    ),
    {% for q in periods.percents %}
    mean_of_journals(top_{{ q }}pct_{{ span.name }}_fractional_share_pct / 100, journal_publications_count),
    {% endfor %}
    {% endfor %}
] AS means
FROM {{ metrics }}
GROUP BY publication_year, category_openalex_id
