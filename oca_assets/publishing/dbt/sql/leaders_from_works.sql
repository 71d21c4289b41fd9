{% for entity in ['author', 'institution'] %}
(
    -- A work counts once for an institution, however many of its authors are there.
    with credits as (
        select work_id, {{ entity }}_id as entity_id, min({{ entity }}_name) as entity_name
        from {{ ref('works_authorships') }}
        where {{ entity }}_id is not null
        group by all
    ),

    totals as (
        select
            topics.topic_id,
            min(topics.topic_name) as topic_name,
            '{{ entity }}' as entity_type,
            credits.entity_id,
            min(credits.entity_name) as entity_name,
            count(*) as works_count,
            sum(works.cited_by_count)::bigint as cited_by_count
        from credits
        join {{ ref('works_topics') }} as topics using (work_id)
        join {{ ref('works') }} as works on works.id = credits.work_id
        where not (works.is_paratext or works.is_xpac)
        group by all
    )

    select *, rank() over (partition by topic_id order by works_count desc) as rank
    from totals
    qualify rank <= {{ var('leaders', 10) }}
)
{% if not loop.last %}union all{% endif %}
{% endfor %}
