-- The works that belong to no SciELO article, as they are, and one row for each article
-- (method: Linking).
WITH lone_works AS (
    SELECT
        *,
        0 AS is_merged,
        as_set([language]) AS languages,
        [work_id] AS all_work_ids,
        []::VARCHAR[] AS scielo_collection,
        []::VARCHAR[] AS scielo_pid_v2
    FROM {{ works }}
    ANTI JOIN (SELECT unnest([w.work_id FOR w IN works]) AS work_id FROM {{ links }}) USING (work_id)
    WHERE publication_year IN {{ years }}
),
articles AS (
    SELECT
        work_id, publication_year, language, doi, article_id, scielo_collection, scielo_pid_v2,
        languages, scielo_country,
        flag(len(counted) > 1) AS is_merged,
        [w.work_id FOR w IN counted] AS all_work_ids,
        if(reason IS NULL, to_json(map_from_entries([
            (w.work_id, {
                language: w.language,
                journal_id: w.journal_id,
                publication_year: w.publication_year,
                citations_total: w.citations_total,
                {% for years in periods.windows %}
                citations_window_{{ years }}y:
                    citations_in_window(w.citations_by_year, w.publication_year, {{ years }}),
                {% endfor %}
                {% for year in periods.citing_years %}
                citations_{{ year }}: citations_between(w.citations_by_year, {{ year }}, {{ year }}),
                {% endfor %}
            })
            FOR w IN counted
        ]))::VARCHAR, NULL) AS oa_individual_works,
        {% include "sources/openalex/row_columns.sql" %}
    FROM (SELECT *, if(reason IS NULL, works, []) AS counted FROM {{ links }})
    WHERE publication_year IN {{ years }}
)
SELECT *, flag(len(languages) > 1) AS is_multilingual
FROM (FROM lone_works UNION ALL BY NAME FROM articles)
LEFT JOIN {{ journal_facts }} USING (journal_id)
