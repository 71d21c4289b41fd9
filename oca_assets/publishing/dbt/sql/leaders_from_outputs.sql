with totals as (
    select
        outputs.topic_id,
        min(outputs.topic) as topic_name,
        entities.entity_type,
        entities.entity_id,
        min(entities.entity_name) as entity_name,
        count(*) as works_count,
        sum(outputs.citations_openalex)::bigint as cited_by_count
    from {{ source('oca', 'output_entities') }} as entities
    join {{ source('oca', 'outputs') }} as outputs using (output_number)
    where entities.entity_type in ('author', 'institution') and outputs.topic_id is not null
    group by all
)

select *, rank() over (partition by topic_id, entity_type order by works_count desc) as rank
from totals
qualify rank <= {{ var('leaders', 10) }}
