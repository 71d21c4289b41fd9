-- Everything that is counted or summed over a journal's rows in a cohort.
SELECT
    publication_year,
    category_openalex_id,
    journal_id,
    count(*) AS journal_publications_count,
    max(is_journal_oa) AS is_journal_oa,
    max(is_multilingual) AS is_journal_multilingual,
    {% for year in periods.citing_years %}
    sum(citations_{{ year }}) AS citations_{{ year }},
    {% endfor %}
    {% for w in periods.windows %}
    count_if(citations_window_{{ w }}y > 0)::BIGINT AS citations_window_{{ w }}y_works,
    {% endfor %}
    {% for span in periods.spans %}
    sum({{ span.column }}) AS {{ span.column }},
    {% for q in periods.percents %}
    {% set top = 'top_%dpct_%s' % (q, span.name) %}
    count_if({{ span.column }} >= {{ (top ~ '_citations_threshold') | name }})::BIGINT
        AS {{ (top ~ '_publications_count') | name }},
    how_many({{ span.column }} > {{ (top ~ '_tie_citations') | name }}) AS {{ (top ~ '_above') | name }},
    how_many({{ span.column }} = {{ (top ~ '_tie_citations') | name }}) AS {{ (top ~ '_tied') | name }},
    {% endfor %}
    {% endfor %}
FROM {{ rows }} LEFT JOIN {{ figures }} USING (publication_year, category_openalex_id)
GROUP BY publication_year, category_openalex_id, journal_id
