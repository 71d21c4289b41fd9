-- "Field-normalised scores" in docs/method.md, over the links of `rows`. A journal's rows in one
-- cohort share its mean, so they are scored together.
WITH in_cohorts AS (
    SELECT publication_year, category_openalex_id, journal_id, count(*) AS size,
        sum(references_count) AS received, sum(links) AS links, sum(self_links) AS self_links,
        sum(author_self_links) AS author_self_links
    FROM {{ rows }} GROUP BY ALL
),
scored AS (
    SELECT *,
        normalised_score(links / size, sum(links) OVER cohort / sum(size) OVER cohort) AS score,
        normalised_score(
            (links - self_links) / size, sum(links - self_links) OVER cohort / sum(size) OVER cohort
        ) AS score_without_self,
        normalised_score(
            (links - author_self_links) / size, sum(links - author_self_links) OVER cohort / sum(size) OVER cohort
        ) AS score_without_author_self
    FROM in_cohorts
    WINDOW cohort AS (PARTITION BY publication_year, category_openalex_id)
),
journals AS (
    SELECT publication_year, journal_id,
        sum(size) AS journal_publications_count,
        sum(received) AS references_count,
        sum(links) AS links_count,
        sum(self_links) AS self_links_count,
        unit_mean(score, size) AS mncs_distinct,
        unit_mean(score_without_self, size) AS mncs_without_self,
        sum(author_self_links) AS author_self_links_count,
        unit_mean(score_without_author_self, size) AS mncs_without_author_self
    FROM scored GROUP BY ALL
)
SELECT journals.*, category_level, journal_title, is_comparable, release_date,
    100 * (references_count - links_count) / nullif(references_count, 0) AS repeated_citations_pct,
    {{ reference_set }} AS reference_set
FROM journals JOIN {{ journal_scores }} USING (publication_year, journal_id)
WHERE category_level = {{ level }}
