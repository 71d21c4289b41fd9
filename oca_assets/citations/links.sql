-- "The citation graph": a link is a distinct pair of outputs of which a version of one cites a
-- version of the other.
WITH pairs AS (
    SELECT * EXCLUDE (may_repeat), 1 AS references_count FROM {{ references }} WHERE NOT may_repeat
    UNION ALL
    SELECT * EXCLUDE (may_repeat), count(*)::INTEGER FROM {{ references }} WHERE may_repeat GROUP BY ALL
)
SELECT
    pairs.*,
    cited.publication_year AS cited_year,
    cited.journal_number AS cited_journal_number,
    cited.is_citable AS cited_is_citable,
    {% if 'citing_authors' in references.columns %} list_has_any(citing_authors, cited.author_numbers)
    {% else %} NULL {% endif %} AS is_author_self_citation
FROM pairs JOIN {{ nodes }} AS cited ON cited.output_number = cited_number
WHERE citing_number <> cited_number
