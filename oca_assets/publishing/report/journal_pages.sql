-- The pages of the journals from one position to another: each one's name, and the JSON that
-- pages/journal.js draws from. A journal that has no page gets only its scores, to be compared by.
WITH journals AS MATERIALIZED (
    FROM {{ directory }} WHERE position BETWEEN {{ first }} AND {{ last }}
),
scores AS (
    SELECT position, json_object_of(category_level, years) AS scores
    FROM (
        SELECT position, category_level, list_by(json_array(
            publication_year, journal_publications_count, is_comparable,
            {% include "publishing/report/figures.sql" %}
        ), publication_year) AS years
        FROM {{ scores }} JOIN journals USING (journal_id) GROUP BY position, category_level
    )
    GROUP BY position
)
{% if shared is none %}
SELECT page, json_object('title', title, 'scores', scores)::VARCHAR FROM journals JOIN scores USING (position)
{% else %},
standings AS (
    SELECT position, list(json_array(view, category, figures) ORDER BY view, in_category DESC, id) AS standings
    FROM {{ shared.standings }} SEMI JOIN journals USING (position) GROUP BY position
),
categories AS (
    SELECT position, json_object_of(category_level, main) AS categories
    FROM {{ categories }} SEMI JOIN journals USING (position) GROUP BY position
),
access AS (
    SELECT position, json_object_of(publication_year::VARCHAR, access) AS access
    FROM {{ shared.access }} SEMI JOIN journals USING (position) GROUP BY position
),
retracted AS (
    SELECT position, json_object_of(year::VARCHAR, retracted) AS retracted
    FROM {{ shared.retractions }} SEMI JOIN journals USING (position) GROUP BY position
),
{% for name, rows in [('coverage', shared.coverage), ('indicators', shared.indicators)] %}
{{ name | name }} AS (
    SELECT position, list_by(json_array(year, figures), year) AS {{ name | name }}
    FROM {{ rows }} SEMI JOIN journals USING (position) GROUP BY position
),
{% endfor %}
profile AS (
    SELECT position, list_by(json_array(
        publication_year, articles_count, largest_institution,
        {% for name, count in measures.items() %}round({{ name | name }}, 2), {{ count | name }}, {% endfor %}
    ), publication_year) AS profile
    FROM {{ profiles }} JOIN journals USING (journal_key) GROUP BY position
),
missing AS (
    SELECT position, list_by(json_array(year, missing.title, doi, pid, reason), (reason = 'not_countable', -year, pid)) AS missing
    FROM {{ missing }} AS missing JOIN journals USING (journal_key) GROUP BY position
),
citing AS (
    {% if citing is none %}
    SELECT NULL::BIGINT AS position, NULL::JSON AS citing
    {% else %}
    SELECT journals.position, json_array(max(citing_journals_count), list_by(json_array(
        coalesce(citer.title, citing_journal_title, without_openalex_url(citing_journal_id)),
        if(citer.has_page OR len(citer.years) > 0, citer.page, NULL), NOT citer.has_page,
        citing_journal_id = journals.journal_id,
        links_count, shown(100 * links_count / links_from_journals)
    ), rank)) AS citing
    FROM {{ citing }} JOIN journals USING (journal_id)
    LEFT JOIN {{ directory }} AS citer ON citer.journal_id = citing_journal_id
    GROUP BY journals.position
    {% endif %}
)
SELECT page, json_object(
    'title', title,
    'citing', coalesce(citing, '[0, []]'),
    'facts', json_object(
        'id', without_openalex_url(journal_id), 'issns', issns, 'otherTitles', other_titles,
        'publisher', publisher, 'country', country_code(country), 'collections', collections,
        'leftScieloAfter', left_scielo_after, 'partialYears', partial_years
    ),
    {% for name in ('scores', 'categories', 'access', 'retracted') %}
    {{ name }}, coalesce({{ name | name }}, '{}'),
    {% endfor %}
    {% for name in ('standings', 'coverage', 'indicators', 'profile', 'missing') %}
    {{ name }}, coalesce({{ name | name }}, []),
    {% endfor %}
)::VARCHAR AS data
FROM journals
{% for name in ('scores', 'standings', 'categories', 'access', 'retracted', 'coverage', 'indicators', 'profile', 'missing', 'citing') %}
LEFT JOIN {{ name | name }} USING (position)
{% endfor %}
{% endif %}
ORDER BY position
