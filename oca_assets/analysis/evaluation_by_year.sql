-- The listed journals in each year alone, as `journal_scores` has them, for the evaluation's span.
SELECT journal_id, listed.journal_title, publication_year,
    scores.journal_publications_count, scores.is_comparable,
    {% for name in ('mncs', 'pp_top_10pct') %}
    {% for end in ('', '_lower', '_upper') %}
    {{ (name ~ '_' ~ span.name ~ end) | name }} AS {{ (name ~ end) | name }},
    {% endfor %}
    {% endfor %}
    flag(list_contains({{ provisional_years }}::INTEGER[], publication_year)) AS is_provisional,
    category_level, {{ span_name }} AS span
FROM {{ scores }} AS scores JOIN {{ listed }} AS listed USING (journal_id)
ORDER BY listed.journal_title, journal_id, publication_year
