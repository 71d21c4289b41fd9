-- A work counts once in each of its units, and once for the whole institution.
WITH works AS (
    SELECT
        coalesce(year::VARCHAR, 'unknown') AS year,
        list_distinct(flatten(
            [coalesce(a.person.units, []) FOR a IN authorships IF a.is_local]
        )) AS units,
        is_ours,
        held.state = 'archived' AS is_public,
        held.state IN ('workspace', 'workflow') OR status = 'handed over' AS is_on_the_way,
        coalesce(access.status != 'closed', open_access = 'open') AS is_open
    FROM {{ publications }}
    WHERE is_ours IS NOT false
), counted AS (
    SELECT
        unnest([year, 'all']) AS year,
        * EXCLUDE (year)
    FROM (SELECT *, unnest(['(all)'] || if(units = [], ['(no unit)'], units)) AS unit FROM works)
)
SELECT
    year,
    unit,
    count(*) FILTER (is_ours) AS works,
    count(*) FILTER (is_ours AND is_public) AS public,
    -- Without a repository to compare with, what it has is not known.
    if({{ has_repository }}, public, NULL) AS in_repository,
    100 * in_repository / nullif(works, 0) AS in_repository_pct,
    count(*) FILTER (is_ours AND is_on_the_way) AS on_the_way,
    count(*) FILTER (is_ours AND is_open) AS open,
    count(*) FILTER (is_ours AND NOT is_open) AS closed,
    works - open - closed AS access_unknown,
    100 * open / nullif(open + closed, 0) AS open_pct,
    count(*) FILTER (is_ours IS NULL) AS maybe_ours
FROM counted
GROUP BY year, unit
