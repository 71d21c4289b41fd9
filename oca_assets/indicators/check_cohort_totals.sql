-- The cohorts whose journals do not add up to the merged rows, or whose own totals are not those
-- of the reference set.
WITH published AS (
    SELECT publication_year, category_openalex_id,
        sum(journal_publications_count) AS journal_rows,
        sum(journal_citations_total) AS journal_citations,
        list(DISTINCT [category_publications_count, category_citations_total]) AS cohort_totals
    FROM {{ metrics }} GROUP BY ALL
),
counted AS (
    SELECT publication_year, category_openalex_id,
        count(*) AS merged_rows, sum(citations_total) AS merged_citations
    FROM {{ rows }} GROUP BY ALL
),
reference AS (
    {% if is_from_file %}
    SELECT publication_year, category_openalex_id,
        sum(publications_count) AS n, sum(citations::HUGEINT * publications_count) AS total
    FROM {{ baselines }} WHERE span = 'all_time' GROUP BY ALL
    {% else %}
    SELECT publication_year, category_openalex_id, merged_rows AS n, merged_citations AS total
    FROM counted
    {% endif %}
)
SELECT category_openalex_id AS cohort, merged_rows, journal_rows, merged_citations, journal_citations
FROM published
FULL JOIN counted USING (publication_year, category_openalex_id)
LEFT JOIN reference USING (publication_year, category_openalex_id)
WHERE journal_rows IS DISTINCT FROM merged_rows
    -- A total that 64 bits cannot hold is published as null.
    OR (journal_citations IS DISTINCT FROM merged_citations AND merged_citations < 2 ** 63)
    OR cohort_totals IS DISTINCT FROM [[n::BIGINT, try_cast(total AS BIGINT)]]
