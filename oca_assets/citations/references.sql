-- Each reference of these works, from output to output, in the bucket of the one that is cited.
-- Only a reference with a merged output at one end can be the same link as another.
WITH listed AS (
    SELECT citing.output_number AS citing_number, publication_year AS citing_year,
        journal_number AS citing_journal_number, is_citable AS citing_is_citable,
        merged.work_number IS NOT NULL AS citing_is_merged,
        {% if with_authors %} author_numbers AS citing_authors, {% endif %}
        unnest(cited_works) AS cited_work
    FROM {{ citing }} AS citing LEFT JOIN {{ merged }} AS merged USING (work_number)
    WHERE NOT is_dataset
)
SELECT
    citing_number, citing_year, citing_journal_number, citing_is_citable,
    {% if with_authors %} citing_authors, {% endif %}
    coalesce(merged.output_number, cited_work) AS cited_number,
    citing_is_merged OR merged.work_number IS NOT NULL AS may_repeat,
    (cited_number % {{ buckets }})::SMALLINT AS bucket
FROM listed LEFT JOIN {{ merged }} AS merged ON merged.work_number = cited_work
ORDER BY bucket
