-- The articles that claim a work by a DOI or by a correction (method: Linking, 1).
--
-- A DOI that n articles and n works share would make n² claims. So only a DOI's first works, and
-- those that a correction unlinks, get every claimant. The others get the two that can win: the
-- first in order, and the first among those with the work's title.
WITH claimants AS MATERIALIZED (
    SELECT article_id, doi,
        -- The order of claimants where the work's title does not decide (method: Linking, 2).
        {notice: is_notice, not_main: NOT is_main_doi, pid: pid, collection: collection, id: article_id}
            AS standing
    FROM (
        SELECT article_id, doi, bool_or(is_main) AS is_main_doi
        FROM (
            SELECT article_id, unnest(dois) AS doi, false AS is_main FROM {{ articles }}
            UNION ALL
            SELECT article_id, unnest(main_dois), true FROM {{ articles }}
        )
        SEMI JOIN {{ doi_works }} USING (doi)
        GROUP BY ALL
    )
    JOIN (
        SELECT article_id, is_notice, pid_v2[1] AS pid, collection[1] AS collection FROM {{ articles }}
    ) USING (article_id)
),
found AS MATERIALIZED (
    SELECT *,
        dense_rank() OVER (PARTITION BY doi ORDER BY work_number) <= {{ listed_works }}
            OR work_number IN (SELECT number FROM {{ decided }} WHERE action = 'unlink')
            AS gets_every_claimant
    FROM {{ doi_works }}
),
further AS MATERIALIZED (
    SELECT found.*, works.title
    FROM found JOIN {{ works }} AS works USING (work_number) WHERE NOT gets_every_claimant
),
further_claimants AS MATERIALIZED (FROM claimants SEMI JOIN further USING (doi)),
first_by_doi AS (
    FROM further_claimants
    QUALIFY row_number() OVER (PARTITION BY doi ORDER BY standing) = 1
),
first_by_title AS (
    FROM further_claimants
    JOIN (SELECT article_id, unnest(titles) AS title FROM {{ articles }}) USING (article_id)
    QUALIFY row_number() OVER (PARTITION BY doi, title ORDER BY standing) = 1
),
claims AS (
    SELECT work_number, article_id, doi, standing, linked_by
    FROM found JOIN claimants USING (doi) WHERE gets_every_claimant

    UNION ALL
    SELECT work_number, article_id, doi, standing, linked_by
    FROM further JOIN first_by_doi USING (doi)

    UNION ALL
    SELECT work_number, article_id, doi, standing, linked_by
    FROM (SELECT * REPLACE (normal_title(title) AS title) FROM further)
    JOIN first_by_title USING (doi, title)

    UNION ALL
    SELECT number, article_id, NULL, NULL, 'correction'
    FROM {{ decided }} WHERE action = 'link' AND article_id IS NOT NULL
)
SELECT
    *,
    list_position(['correction', 'doi', 'location_doi'], linked_by) AS precedence,
    {% include "linking/is_unlinked.sql" %}
FROM claims
QUALIFY row_number() OVER (
    PARTITION BY work_number, article_id ORDER BY precedence, standing, doi
) = 1
