-- Each article's works in order, with their journals and whether they count (method: Linking, 3).
WITH journals AS (
    SELECT work_number, list(as_named(identities.journal, source) ORDER BY position) AS journals
    FROM (
        SELECT work_number, unnest(journals) AS source, generate_subscripts(journals, 1) AS position
        FROM {{ works }} SEMI JOIN {{ claims }} USING (work_number)
    )
    JOIN {{ identities }} AS identities ON source_number = source.number
    WHERE identities.journal IS NOT NULL
    GROUP BY work_number
),
linked AS (
    SELECT
        article_id,
        linked_by,
        articles.publication_year AS scielo_year,
        is_output(works) AS is_output,
        -- What SciELO labels as not research has that type, whatever OpenAlex says.
        works.* REPLACE (
            coalesce(non_research_type, type) AS type,
            journals.journals AS journals,
            -- OpenAlex often marks only one language version of a retracted article.
            bool_or(is_retracted) OVER (PARTITION BY article_id) AS is_retracted
        )
    FROM {{ claims }}
    JOIN {{ works }} AS works USING (work_number)
    JOIN {{ articles }} AS articles USING (article_id)
    LEFT JOIN journals USING (work_number)
    WHERE winner = article_id
)
SELECT *,
    {{ is_countable }} AS is_countable,
    {{ counts_unless_retracted }} AS counts_unless_retracted,
    row_number() OVER (
        PARTITION BY article_id ORDER BY version_order(linked, {{ counts_unless_retracted }}, scielo_year)
    ) AS place
FROM linked
