-- "Journal indicators" in docs/citations.md: what each citable output adds to `h5_index` and to
-- `citations_per_item_4y` in the years Y in which it is 0 to 4 years old. A citing output can be
-- dated before the one that it cites.
SELECT cited_journal_number AS journal_number, cited_year,
    (journal_number % {{ buckets }})::SMALLINT AS bucket,
    {% for age in range(5) %}
    count(if(citing_year <= cited_year + {{ age }}, 1, NULL))::INTEGER AS links_at_{{ age }},
    {% endfor %}
    {% for age in range(4) %}
    count(
        if(citing_is_citable AND cited_year + {{ age }} - citing_year BETWEEN 0 AND 3, 1, NULL)
    )::INTEGER AS links_4y_at_{{ age }},
    {% endfor %}
FROM {{ links }}
WHERE cited_is_citable AND citing_year <= cited_year + 4
GROUP BY cited_number, journal_number, cited_year
