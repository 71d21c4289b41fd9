-- The works, and for those of the journal that are not countable the first reason that applies.
SELECT openalex_url('W', work_number) AS work_id, title, publication_year, type,
    CASE
        WHEN {{ is_countable }} THEN NULL
        WHEN journals[1].number IS DISTINCT FROM openalex_number('S', {{ journal_id }}) THEN NULL
        WHEN is_paratext THEN 'paratext'
        WHEN is_xpac THEN 'expansion_pack'
        WHEN {{ counts_unless_retracted }} THEN 'retracted'
        ELSE 'type'
    END AS reason
FROM {{ works }}
ORDER BY reason DESC, type, work_number
