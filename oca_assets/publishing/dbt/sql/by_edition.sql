-- The present results stand last, unless they have been saved under a name.
with editions as (
    select edition, row_number() over (order by saved_at, release_date, edition) as edition_number
    from {{ source('oca', 'editions') }}
)

select * from {{ source('oca', '${entity}_history') }} join editions using (edition)
union all by name
select 'present' as edition, (select count(*) + 1 from editions) as edition_number, *
from {{ source('oca', '$entity') }}
where not exists (select 1 from {{ source('oca', 'editions') }} where is_present)
