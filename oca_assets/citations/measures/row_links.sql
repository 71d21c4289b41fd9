-- "Scores on links" in docs/citations.md: each row of `merged_data` that has a category, with its
-- links, those from its own journal, and the references behind them.
WITH rows AS MATERIALIZED (
    SELECT openalex_number('W', work_id) AS work_number, publication_year, journal_id,
        {% for level in levels %}{{ level | name }}, {{ (level ~ '_id') | name }}, {% endfor %}
    FROM {{ merged }}
    WHERE publication_year IN {{ years }}
        AND coalesce(topic_id, subfield_id, field_id, domain_id) IS NOT NULL
),
-- `merged_data` keeps the copies of a work apart. Their output's links count once, for the first.
first_copies AS (
    SELECT output_number AS cited_number, work_number,
        openalex_number('S', journal_id) AS journal_number
    FROM (
        SELECT output_number, unnest(list_append(other_work_numbers, output_number)) AS work_number
        FROM {{ nodes }} WHERE other_work_numbers IS NOT NULL AND publication_year IN {{ years }}
    )
    JOIN rows USING (work_number)
    QUALIFY row_number() OVER (PARTITION BY output_number ORDER BY work_number) = 1
),
received AS (
    SELECT coalesce(work_number, cited_number) AS work_number,
        sum(references_count)::BIGINT AS references_count,
        count(*) AS links,
        count(if(citing_journal_number = coalesce(journal_number, cited_journal_number), 1, NULL))
            AS self_links,
        how_many(is_author_self_citation) AS author_self_links
    FROM {{ links }} LEFT JOIN first_copies USING (cited_number)
    WHERE cited_year IN {{ years }}
    GROUP BY ALL
)
SELECT rows.*,
    coalesce(references_count, 0) AS references_count,
    coalesce(links, 0) AS links,
    coalesce(self_links, 0) AS self_links,
    if({{ has_authors }}, coalesce(author_self_links, 0), NULL) AS author_self_links
FROM rows LEFT JOIN received USING (work_number)
