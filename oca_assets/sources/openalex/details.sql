{# `openalex_scan.details`, from a `record` that was read with the observatory's keys. #}
{
    authorships: record.authorships,
    -- A reader that needs only the list's length is spared the list.
    authorships_count: len(record.authorships),
    authors_count: try_cast(record.authors_count AS INTEGER),
    is_authors_truncated: record.is_authors_truncated,
    -- Old records have grants; new ones have funders and awards.
    funders: list_distinct(
        coalesce(record.funders, [])
        || [{id: g.funder, display_name: g.funder_display_name, ror: NULL} FOR g IN coalesce(record.grants, [])]
        || [{id: a.funder_id, display_name: a.funder_display_name, ror: NULL} FOR a IN coalesce(record.awards, [])]
    ),
    -- A repository's host does not publish what it holds.
    publisher: [
        {
            id: source.host_organization, display_name: source.host_organization_name,
            lineage: source.host_organization_lineage,
            lineage_names: source.host_organization_lineage_names
        }
        FOR source IN list_prepend(record.primary_location.source, [l.source FOR l IN record.locations])
        IF source.type <> 'repository'
            AND source.id IS DISTINCT FROM openalex_url('S', {{ placeholder_source }})
    ][1],
    access: {
        oa_status: lower(record.open_access.oa_status),
        is_oa: record.open_access.is_oa,
        best_is_publisher: coalesce(record.best_oa_location.is_oa, false)
            AND record.best_oa_location.source.type IS DISTINCT FROM 'repository',
        best_has_licence: coalesce(record.best_oa_location.license <> '', false),
        has_repository_copy: coalesce(
            list_bool_or([l.is_oa AND l.source.type = 'repository' FOR l IN record.locations]),
            false
        ) OR coalesce(record.best_oa_location.is_oa AND record.best_oa_location.source.type = 'repository', false)
    },
    apc: {list_usd: record.apc_list.value_usd, paid_usd: record.apc_paid.value_usd},
    -- A goal's id was the United Nations' URL, and is now OpenAlex's. Both end in its number.
    sdgs: list_distinct([
        try_cast(split_part(goal.id, '/', -1) AS INTEGER) FOR goal IN record.sustainable_development_goals
    ])
}
