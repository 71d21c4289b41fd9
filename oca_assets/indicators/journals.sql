-- What is said of each journal in each year: by the workbook, and where it is silent by the data.
WITH from_data AS (
    SELECT
        journal_id,
        publication_year,
        min(journal_issn_l) AS journal_issn,
        {% for name in ('journal_title', 'journal_publisher') %}
        latest({{ name | name }}, updated_at) AS {{ name | name }},
        {% endfor %}
        bool_or(len(scielo_pid_v2) > 0) AS has_scielo_articles,
        nullif(array_to_string(
            as_set(flatten(list(DISTINCT scielo_collection) FILTER (len(scielo_collection) > 0))), ';'
        ), '') AS collections
    FROM {{ merged }}
    WHERE journal_id IS NOT NULL
    GROUP BY ALL
)
SELECT
    journal_id,
    publication_year,
    journal_issn,
    coalesce(workbook.journal_title, from_data.journal_title) AS journal_title,
    coalesce(workbook.journal_publisher, from_data.journal_publisher) AS journal_publisher,
    journal_country,
    journal_issns,
    coalesce(workbook.is_scielo, flag(has_scielo_articles)) AS in_scielo,
    in_scielo AS is_scielo,
    coalesce(workbook.scielo_active_valid, 0) AS scielo_active_valid,
    if(in_scielo = 1 AND workbook.scielo_active_valid IS DISTINCT FROM 0,
       coalesce(scielo_collection_acronym, collections), NULL) AS scielo_collection,
    {% for name, is_flag in own_columns.items() %}
    coalesce(workbook.{{ name | name }}, {{ 0 if is_flag else none }}) AS {{ name | name }},
    {% endfor %}
FROM from_data LEFT JOIN {{ workbook }} AS workbook USING (journal_id, publication_year)
