-- "Access": each work with its class, and with what the dumps hold for it.
WITH sourced AS (
    SELECT *,
        status_of(unpaywall_access) IS NOT NULL AS is_in_unpaywall,
        if(is_in_unpaywall, unpaywall_access, details.access) AS chosen
    FROM {{ works }} LEFT JOIN {{ from_dumps }} USING (work_number)
)
SELECT
    *,
    coalesce(status <> 'closed', chosen.is_oa) AS is_open,
    -- COKI's classes. Its "gold" includes hybrid and OpenAlex's does not, so neither word is used.
    CASE
        WHEN article_id IS NOT NULL OR status IN ('gold', 'diamond')
            OR (is_open AND coalesce(unpaywall_journal_is_oa, journals[1].is_oa)) THEN 'oa_journal'
        WHEN status IN ('hybrid', 'bronze') THEN status
        WHEN status = 'green' THEN 'green_only'
        ELSE 'closed'
    END AS access_class,
    -- Unpaywall has no word for diamond and calls it gold, so its gold leaves OpenAlex's diamond.
    status = 'diamond' OR (status = 'gold' AND status_of(details.access) = 'diamond') AS is_diamond,
    coalesce(is_diamond OR details.apc.list_usd = 0, false) AS is_free,
    if(coalesce(details.apc.paid_usd, details.apc.list_usd) > 0, coalesce(details.apc.paid_usd, details.apc.list_usd), NULL)
        AS fee,
    status = 'green' OR (access_class <> 'closed' AND chosen.has_repository_copy) AS is_green
FROM (SELECT *, status_of(chosen) AS status FROM sourced)
