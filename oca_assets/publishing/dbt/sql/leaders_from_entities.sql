{% for entity in ['author', 'institution'] %}
(
    select
        topic.id as topic_id,
        topic.display_name as topic_name,
        '{{ entity }}' as entity_type,
        id as entity_id,
        display_name as entity_name,
        topic.count as works_count,
        rank() over (partition by topic.id order by topic.count desc) as rank
    from (
        select id, display_name, unnest(topics) as topic
        from {{ source('oca', 'openalex_' ~ entity ~ 's') }}
    )
    where topic.id is not null and topic.count > 0
    qualify rank <= {{ var('leaders', 10) }}
)
{% if not loop.last %}union all{% endif %}
{% endfor %}
