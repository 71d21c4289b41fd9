{# The columns that a work and a merged article share. They follow from `journal`,
   `citations_by_year` and `publication_year`. #}
    openalex_url('S', journal.number) AS journal_id,
    journal.issn_l AS journal_issn_l,
    flag(journal.is_oa) AS is_journal_oa,
    journal.title AS journal_title,
    journal.publisher AS journal_publisher,
    {% for level in ('domain', 'field', 'subfield', 'topic') %}
    {{ level | name }}, {{ (level ~ '_id') | name }},
    {% endfor %}
    topic_score,
    citations_total,
    {% for year in periods.citing_years %}
    citations_between(citations_by_year, {{ year }}, {{ year }}) AS citations_{{ year }},
    {% endfor %}
    {% for w in periods.windows %}
    citations_in_window(citations_by_year, publication_year, {{ w }}) AS citations_window_{{ w }}y,
    flag(citations_window_{{ w }}y > 0) AS has_citation_window_{{ w }}y,
    {% endfor %}
    flag(is_retracted) AS is_retracted,
    updated_at,
    {{ periods.release_date }}::DATE AS release_date
