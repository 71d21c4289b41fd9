-- Each row starts with the correction that would change today's outcome.
WITH links AS NOT MATERIALIZED (
    SELECT *, concat_ws(':', records[1].pid, records[1].collection) AS pid FROM {{ links }}
),
article_dois AS (SELECT article_id, pid, unnest(dois) AS doi FROM links),
shared_dois AS (
    SELECT doi, count(*) AS claimants, arg_min(pid, article_id) AS first_pid, min(article_id) AS first
    FROM article_dois GROUP BY doi HAVING claimants > 1
),
lost AS (
    SELECT article_id, pid, unnest(work)
    FROM (SELECT article_id, pid, unnest(lost_works) AS work FROM links)
),
linked AS (
    SELECT article_id, pid, work.work_id, work.linked_by
    FROM (SELECT article_id, pid, unnest(works) AS work FROM links)
),
suggestions AS (
    SELECT lost.article_id, 'doi_claimed_twice' AS kind, 'link' AS action, lost.pid,
        winner.pid AS other_pid, lost.work_id,
        'The work with DOI ' || lost.doi || ' went to the other article' AS note
    FROM lost JOIN linked AS winner USING (work_id)
    -- What a correction has settled needs no second look.
    WHERE lost.doi IS NOT NULL AND lost.taken_by IS NOT NULL AND linked_by <> 'correction'

    UNION ALL BY NAME
    SELECT article_id, 'doi_claimed_twice' AS kind, 'join' AS action, pid, first_pid AS other_pid,
        claimants || ' articles have the DOI ' || doi || ', which OpenAlex lacks' AS note
    FROM article_dois JOIN shared_dois USING (doi) ANTI JOIN lost USING (doi)
    WHERE article_id <> first

    UNION ALL BY NAME
    SELECT article_id, 'joined_on_title' AS kind, 'separate' AS action, pair.record AS pid,
        pair.other_record AS other_pid, 'Joined on title, year and journal alone' AS note
    FROM (SELECT article_id, unnest(joins) AS pair FROM links)
    WHERE pair.strategy = 'title'

    UNION ALL BY NAME
    SELECT article_id, 'linked_on_title' AS kind, 'unlink' AS action, pid, work_id,
        'Linked on title, journal and year alone' AS note
    FROM linked WHERE linked_by = 'title'

    UNION ALL BY NAME
    SELECT article_id, 'year_disagreement' AS kind, 'unlink' AS action, pid, work_id,
        'Counts in ' || scielo_year || ', as in SciELO; OpenAlex gives the work '
            || coalesce('the year ' || works[1].publication_year, 'no year') AS note
    FROM links
    WHERE reason IS NULL AND works[1].publication_year IS DISTINCT FROM publication_year

    UNION ALL BY NAME
    SELECT article_id, 'journal_disagreement' AS kind, 'set_journal' AS action, pid, work_id,
        coalesce(works[1].journal_id, openalex_url('S', journal.number)) AS journal_id,
        if(journal_rule = 'issn',
           'Counts for S' || journal.number || ', which has its ISSN; OpenAlex names another journal',
           'No OpenAlex journal has its ISSN, so it counts for the journal that OpenAlex names'
        ) AS note
    FROM links
    WHERE journal_rule = 'issn' AND works[1].journal_id <> scielo_journal_id
        OR journal_rule = 'openalex' AND len(scielo_issns) > 0

    UNION ALL BY NAME
    SELECT article_id, 'possible_match' AS kind, 'link' AS action, pid, work.work_id, journal_id,
        'Unmatched as ' || reason || '; this work of ' || work.publication_year
            || ' has its title and journal' AS note
    FROM (
        SELECT article_id, pid, reason, scielo_year, scielo_journal_id AS journal_id,
            unnest(telling_titles(titles, generic_titles)) AS title
        FROM links WHERE reason IS NOT NULL
    )
    JOIN (
        FROM (SELECT * REPLACE (normal_title(title) AS title) FROM {{ unlinked_works }})
        QUALIFY row_number() OVER (PARTITION BY journal_id, title, publication_year ORDER BY work_id)
            <= {{ listed_works }}
    ) AS work USING (journal_id, title)
    ANTI JOIN lost USING (article_id, work_id)
    WHERE work.publication_year IN years_around(scielo_year)
)
SELECT DISTINCT
    suggestions.*,
    scielo_year AS publication_year,
    scielo_journal_title AS journal_title,
    title,
    md5(to_json(suggestions)::VARCHAR)[:16] AS review_id
FROM suggestions JOIN links USING (article_id)
