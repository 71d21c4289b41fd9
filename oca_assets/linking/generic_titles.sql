-- Each record's titles that say too little to identify an article (method: SciELO articles): the
-- stock ones, and those that recur in its journal.
WITH titled AS MATERIALIZED (
    SELECT record_number, pid, collection, publication_year, hash(journal_issns, journal_name) AS journal,
        unnest(titles) AS title
    FROM {{ records }}
),
keys AS MATERIALIZED (
    SELECT hash(journal_issns, journal_name) AS journal,
        unnest(journal_keys(journal_issns, journal_name)) AS journal_key
    FROM (SELECT DISTINCT journal_issns, journal_name FROM {{ records }})
),
same_journal AS (
    SELECT DISTINCT a.journal, b.journal AS other FROM keys AS a JOIN keys AS b USING (journal_key)
),
uses AS MATERIALIZED (
    SELECT same_journal.journal, title, publication_year, collection, pid
    FROM titled
    SEMI JOIN (SELECT title FROM titled GROUP BY title HAVING count(*) >= 3) USING (title)
    JOIN same_journal ON titled.journal = same_journal.other
    WHERE NOT {{ is_stock_title }}
),
recurring AS (
    SELECT journal, title FROM uses GROUP BY ALL HAVING count(DISTINCT publication_year) >= 3
    UNION
    SELECT journal, title FROM uses GROUP BY journal, title, collection HAVING count(DISTINCT pid) >= 4
)
SELECT record_number, title FROM titled WHERE {{ is_stock_title }}
UNION ALL
SELECT record_number, title FROM titled SEMI JOIN recurring USING (journal, title)
