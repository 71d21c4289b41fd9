-- Groups of records that a strategy joins. Every strategy needs a title in common, and a notice
-- joins only notices, so both are in every grouping. Groups, unlike pairs, grow with the records.
WITH titled AS (
    SELECT record_number, pid, earlier_pids, collection, publication_year, dois, is_notice,
        hash(journal_issns, journal_name) AS journal,
        unnest(titles) AS title
    FROM {{ records }}
),
sharing AS MATERIALIZED (
    FROM titled SEMI JOIN (SELECT title FROM titled GROUP BY title HAVING count(*) > 1) USING (title)
),

-- Two records are in the same journal when they have one of these keys in common.
journal_keys AS MATERIALIZED (
    SELECT journal, unnest(keys) AS journal_key
    FROM (
        SELECT DISTINCT hash(journal_issns, journal_name) AS journal,
            as_set(list_append(journal_issns, 'title:' || journal_name)) AS keys
        FROM {{ records }}
    )
),
in_journal AS MATERIALIZED (FROM sharing JOIN journal_keys USING (journal)),

same_journal AS (
    SELECT DISTINCT a.journal, b.journal AS other
    FROM journal_keys AS a JOIN journal_keys AS b USING (journal_key)
),
uses AS MATERIALIZED (
    SELECT same_journal.journal, title, publication_year, collection, pid
    FROM sharing JOIN same_journal ON sharing.journal = same_journal.other
    WHERE NOT {{ is_stock_title }}
),
recurring AS (
    SELECT journal, title FROM uses GROUP BY ALL HAVING count(DISTINCT publication_year) >= 3
    UNION
    SELECT journal, title FROM uses GROUP BY journal, title, collection HAVING count(DISTINCT pid) >= 4
),

grouped AS (
    SELECT 'doi' AS strategy, list(record_number) AS members
    FROM (SELECT *, unnest(dois) AS doi FROM sharing)
    GROUP BY doi, title, is_notice

    UNION ALL
    SELECT 'pid', list(record_number)
    FROM in_journal
    GROUP BY pid, publication_year, journal_key, title, is_notice

    -- The records that hold a PID, with those that name it as their earlier one.
    UNION ALL
    SELECT 'pid', list(record_number)
    FROM (
        SELECT record_number, journal_key, title, is_notice, pid, true AS holds FROM in_journal
        UNION ALL
        SELECT record_number, journal_key, title, is_notice, unnest(earlier_pids), false FROM in_journal
    )
    GROUP BY pid, journal_key, title, is_notice
    HAVING bool_or(holds) AND bool_or(NOT holds)

    UNION ALL
    SELECT 'title', list(record_number)
    FROM in_journal ANTI JOIN recurring USING (journal, title)
    WHERE NOT {{ is_stock_title }}
    GROUP BY publication_year, journal_key, title, is_notice
)
SELECT DISTINCT strategy, as_set(members) AS members
FROM grouped
WHERE len(members) > 1 AND list_contains({{ strategies }}::VARCHAR[], strategy)
-- The strongest evidence first: a join is credited to the first strategy that makes it.
ORDER BY list_position(['doi', 'pid', 'title'], strategy), members
