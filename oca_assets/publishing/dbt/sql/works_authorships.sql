{#
    A date cannot tell what to build again: a work can vanish, lose all its authors, or come back in
    an older copy. So the hook deletes the rows of every work whose authorships are no longer what
    they were, and the query adds the works that then have no rows. Both are one transaction.
#}
{{ config(
    materialized='incremental',
    incremental_strategy='append',
    on_schema_change='fail',
    pre_hook="
        {% if is_incremental() %}
        delete from {{ this }} as built
        where not exists (
            from {{ source('oca', 'openalex_scan') }}
            where {{ openalex_url('W', 'work_number') }} = built.work_id
                and {{ authorships_checksum() }} = built.authorships_checksum
        )
        {% endif %}
    "
) }}

with works as (
    select
        {{ openalex_url('W', 'work_number') }} as work_id,
        {{ require_details('details.authorships') }} as authorships,
        details.is_authors_truncated or details.authors_count > len(details.authorships) as is_cut,
        {{ authorships_checksum() }} as authorships_checksum
    from {{ source('oca', 'openalex_scan') }}
    {% if is_incremental() %}
    where {{ openalex_url('W', 'work_number') }} not in (select work_id from {{ this }})
    {% endif %}
),

authorships as (
    select
        work_id,
        authorships_checksum,
        unnest(authorships) as authorship,
        generate_subscripts(authorships, 1) as author_number,
        if(is_cut, null, len(authorships)) as last_number
    from works
),

-- OpenAlex's catch-all ids stand for nobody.
named as (
    select
        *,
        if(authorship.author.id in ($placeholder_authors), null, authorship.author) as author,
        list_distinct([
            listed.id for listed in authorship.institutions
            if listed.id <> $placeholder_institution
        ]) as institution_ids
    from authorships
),

affiliations as (
    select *, unnest(if(len(institution_ids) > 0, institution_ids, [null])) as institution_id
    from named
)

select
    work_id,
    case author_number when 1 then 'first' when last_number then 'last' else 'middle' end
        as author_position,
    author.id as author_id,
    institution_id,
    author_number,
    author.display_name as author_name,
    [
        listed.display_name for listed in authorship.institutions if listed.id = institution_id
    ][1] as institution_name,
    authorships_checksum
from affiliations
