-- Groups of records that a strategy joins (method: SciELO articles). A notice joins only notices, so
-- that is in every grouping. Groups, unlike pairs, grow with the records.
WITH keyed AS NOT MATERIALIZED (
    SELECT *, journal_keys(journal_issns, journal_name) AS journal_keys FROM {{ records }}
),
titled AS (
    SELECT record_number, pid, publication_year, dois, is_notice, journal_keys, unnest(titles) AS title
    FROM keyed
),
sharing AS MATERIALIZED (
    FROM titled SEMI JOIN (SELECT title FROM titled GROUP BY title HAVING count(*) > 1) USING (title)
),
in_journal AS MATERIALIZED (
    SELECT * EXCLUDE (dois, journal_keys), unnest(journal_keys) AS journal_key FROM sharing
),

-- The records that name a PID as their earlier one, and those that hold it. Their titles may differ.
naming AS MATERIALIZED (
    SELECT record_number, journal_keys, is_notice, unnest(earlier_pids) AS pid, false AS holds FROM keyed
),
holding AS (
    SELECT record_number, journal_keys, is_notice, pid, true AS holds
    FROM keyed SEMI JOIN naming USING (pid)
),

grouped AS (
    SELECT 'doi' AS strategy, list(record_number) AS members
    FROM (SELECT *, unnest(dois) AS doi FROM sharing)
    GROUP BY doi, title, is_notice

    UNION ALL
    SELECT 'pid', list(record_number)
    FROM in_journal
    GROUP BY pid, publication_year, journal_key, title, is_notice

    UNION ALL
    SELECT 'pid', list(record_number)
    FROM (SELECT *, unnest(journal_keys) AS journal_key FROM (FROM naming UNION ALL FROM holding))
    GROUP BY pid, journal_key, is_notice
    HAVING bool_or(holds) AND bool_or(NOT holds)

    UNION ALL
    SELECT 'title', list(record_number)
    FROM in_journal ANTI JOIN {{ generic_titles }} USING (record_number, title)
    GROUP BY publication_year, journal_key, title, is_notice
)
SELECT DISTINCT strategy, as_set(members) AS members
FROM grouped
WHERE len(members) > 1 AND list_contains({{ strategies }}::VARCHAR[], strategy)
-- The strongest evidence first: a join is credited to the first strategy that makes it.
ORDER BY list_position(['doi', 'pid', 'title'], strategy), members
