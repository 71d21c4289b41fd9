-- What is said of each journal in each year: by the workbook, and where it is silent by the merged
-- rows and then by OpenAlex's sources, if they are loaded (method: Journals).
WITH from_data AS MATERIALIZED (
    SELECT
        journal_id,
        publication_year,
        min(journal_issn_l) AS journal_issn,
        {% for name in ('journal_title', 'journal_publisher') %}
        latest({{ name | name }}, updated_at) AS {{ name | name }},
        {% endfor %}
        -- All of a journal's rows have the same.
        any_value(journal_issns) AS issns,
        any_value(journal_other_ids) AS other_ids,
        bool_or(len(scielo_pid_v2) > 0) AS has_scielo_articles,
        nullif(array_to_string(
            as_set(flatten(list(DISTINCT scielo_collection) FILTER (len(scielo_collection) > 0))), ';'
        ), '') AS collections
    FROM {{ merged }}
    WHERE journal_id IS NOT NULL
    GROUP BY ALL
),
countries AS (
    SELECT journal_id, publication_year, scielo_country
    FROM {{ merged }} WHERE scielo_country IS NOT NULL
    GROUP BY journal_id, publication_year, scielo_country
    QUALIFY row_number() OVER (
        PARTITION BY journal_id, publication_year ORDER BY count(*) DESC, scielo_country
    ) = 1
),

ids AS (
    SELECT DISTINCT journal_id, unnest(list_append(other_ids, journal_id)) AS listed_id FROM from_data
),

listed AS MATERIALIZED (FROM {{ listed }}),

workbook AS (
    SELECT
        journal_id,
        publication_year,
        arg_min(COLUMNS(['journal_title', 'journal_publisher', 'journal_country']), precedence),
        arg_min(publisher_country, precedence) AS publisher_country,
        listed_flag(is_scielo, is_of_one_year) AS is_scielo,
        listed_flag(scielo_active_valid, is_of_one_year) AS scielo_active_valid,
        nullif(array_to_string(as_set(flatten(list(split(scielo_collection_acronym, ';')))), ';'), '')
            AS acronyms,
        {% for name, is_flag in own_columns.items() %}
        {% if is_flag %}listed_flag({{ name | name }}, is_of_one_year)
        {% else %}arg_min({{ name | name }}, precedence){% endif %}
            AS {{ name | name }},
        {% endfor %}
    FROM listed GROUP BY journal_id, publication_year
),
listed_issns AS (
    SELECT journal_id, flatten(list(journal_issns)) AS listed_issns FROM listed GROUP BY journal_id
),
sources AS (
    SELECT
        journal_id,
        arg_min(country_code, (id <> journal_id, id)) AS source_country,
        issns_in(string_agg(concat_ws(' ', issn_l, array_to_string(issn, ' ')), ' ')) AS source_issns
    FROM {{ sources }} JOIN ids ON listed_id = id
    GROUP BY journal_id
)
SELECT
    journal_id,
    publication_year,
    journal_issn,
    coalesce(workbook.journal_title, from_data.journal_title) AS journal_title,
    coalesce(workbook.journal_publisher, from_data.journal_publisher) AS journal_publisher,
    country_name(coalesce(journal_country, scielo_country, source_country, publisher_country))
        AS journal_country,
    as_set(list_concat(issns_in(journal_issn), issns, listed_issns, source_issns)) AS journal_issns,
    coalesce(workbook.is_scielo, flag(has_scielo_articles OR workbook.scielo_active_valid = 1)) AS is_scielo,
    coalesce(workbook.scielo_active_valid, 0) AS scielo_active_valid,
    collections_in_year(workbook.is_scielo, workbook.scielo_active_valid, acronyms, collections)
        AS scielo_collection,
    {% for name, is_flag in own_columns.items() %}
    coalesce(workbook.{{ name | name }}, {{ 0 if is_flag else none }}) AS {{ name | name }},
    {% endfor %}
FROM from_data
LEFT JOIN countries USING (journal_id, publication_year)
LEFT JOIN workbook USING (journal_id, publication_year)
LEFT JOIN listed_issns USING (journal_id)
LEFT JOIN sources USING (journal_id)
