-- Every work of these years' outputs, with the little that access and other sources' counts need.
SELECT openalex_url('W', work_number) AS output_id, NULL AS article_id, work_number, doi, facts
FROM {{ keys }} ANTI JOIN {{ versions }} USING (work_number)
UNION ALL
SELECT output_id, article_id, work_number, doi, access_facts(versions) FROM {{ versions }} AS versions
