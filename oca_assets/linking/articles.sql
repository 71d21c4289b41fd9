-- One row for each cluster of records. It keeps every identifier of them; where there is room for
-- one value only, the first record that has one decides.
WITH clustered AS (FROM {{ clustered }}),
-- The records that another of the article names as its earlier one, such as an ahead-of-print copy.
replaced AS (
    SELECT DISTINCT article_number, earlier_pid AS pid, true AS is_replaced
    FROM (SELECT article_number, pid AS later_pid, unnest(earlier_pids) AS earlier_pid FROM clustered)
    WHERE earlier_pid <> later_pid
),
joins AS (
    SELECT a.article_number,
        list_sort(list({record: a.reference, other_record: b.reference, strategy: strategy})) AS joins
    FROM {{ joins }} AS joins
    JOIN clustered AS a ON a.record_number = joins.a
    JOIN clustered AS b ON b.record_number = joins.b
    GROUP BY ALL
),
generic AS (
    SELECT article_number, as_set(list(generic.title)) AS generic_titles
    FROM {{ generic_titles }} AS generic JOIN clustered USING (record_number)
    GROUP BY article_number
),
articles AS (
    SELECT
        article_number,
        as_set(list(collection)) AS collection,
        as_set(list(pid)) AS pid_v2,
        min(publication_year) AS publication_year,
        arg_min(main_dois[1], record_number) AS main_doi,
        as_set(flatten(list(main_dois))) AS main_dois,
        as_set(flatten(list(dois))) AS dois,
        as_set(flatten(list(language_dois))) AS language_dois,
        as_set(flatten(list(titles))) AS titles,
        as_set(flatten(list(journal_issns))) AS journal_issns,
        as_set(flatten(list(languages))) AS languages,
        {% for name in ('title', 'language', 'journal_title', 'journal_country') %}
        arg_min({{ name | name }}, record_number) AS {{ name | name }},
        {% endfor %}
        flag(bool_and(is_notice)) AS is_notice,
        -- The final records say what it is, and it is research if any of them says so.
        arg_min(document_type, (flag(is_replaced), record_number)) AS document_type,
        arg_min_null(
            non_research_type, (flag(is_replaced), non_research_type IS NOT NULL, record_number)
        ) AS non_research_type,
        list_sort(list({pid: pid, collection: collection})) AS records
    FROM clustered LEFT JOIN replaced USING (article_number, pid)
    GROUP BY article_number
)
SELECT
    * EXCLUDE (main_doi, language_dois, joins, generic_titles),
    coalesce(main_doi, dois[1]) AS doi,
    -- A language can repeat. Its first DOI stands here, and all of them in `dois`.
    map_from_entries(list_filter(language_dois, lambda pair, position:
        pair.language IS NOT NULL
        AND (position = 1 OR language_dois[position - 1].language <> pair.language)
    )) AS doi_with_lang,
    coalesce(joins, []) AS joins,
    coalesce(generic_titles, []) AS generic_titles
FROM articles LEFT JOIN joins USING (article_number) LEFT JOIN generic USING (article_number)
