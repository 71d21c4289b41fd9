-- The rows of `output_versions`, each with what its output takes from all of its works.
WITH gathered AS (
    SELECT
        output_number,
        list_sort(list(work_number) FILTER (work_number <> output_number)) AS other_work_numbers,
        of_first_classified(field_id, works, place) AS output_field_id,
        sum(citations_total)::BIGINT AS output_citations,
        bool_or(is_retracted) AS output_is_retracted,
        {% if with_authors %}
        -- From the version whose authors the observatory takes.
        arg_min(author_numbers(details.authorships), (coalesce(details.authorships_count, 0) = 0, place))
        {% else %} NULL::BIGINT[] {% endif %} AS output_authors
    FROM {{ live_works }} AS works JOIN {{ versions }} USING (work_number)
    GROUP BY output_number
)
FROM {{ versions }} LEFT JOIN gathered USING (output_number)
