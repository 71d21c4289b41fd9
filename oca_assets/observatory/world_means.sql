-- "Field-normalised scores": the world's figures, put together again from the fractional figures of
-- all countries, or all institutions, and from the parts of the outputs that went to nobody. A part
-- that an institution's ancestors have too is taken off again, so `nobodys` can be below 0.
WITH scored AS NOT MATERIALIZED (
    SELECT output_number, publication_year, subfield_id, COLUMNS('^(score|top)_'),
        article_id IS NULL AND len(all_work_ids) > 1 AS has_copies
    FROM {{ outputs }} WHERE score_all_time IS NOT NULL
),
-- A cohort counts two copies of a work as two rows, so its outputs need not average 1.
uneven_cohorts AS (
    SELECT DISTINCT publication_year, subfield_id
    FROM {{ merged }} ANTI JOIN (FROM scored WHERE NOT has_copies)
        ON output_number = openalex_number('W', work_id)
    WHERE journal_id IS NOT NULL
),
parts AS (
    SELECT scored.*, unnest({{ kinds }}) AS entity_type,
        unnest([{% for kind in kinds %}1 - coalesce({{ kind | name }}, 0), {% endfor %}]) AS nobodys,
        {{ is_own_reference }} AND NOT has_copies AND uneven.subfield_id IS NULL AS is_even
    FROM scored
    LEFT JOIN (
        SELECT output_number,
            {% for kind in kinds %}
            sum(if(entity_type = {{ kind }}, entity_weight(fractional_weight, weight_with_descendants), 0)) AS {{ kind | name }},
            {% endfor %}
        FROM {{ output_entities }} WHERE entity_type IN {{ kinds }} GROUP BY ALL
    ) USING (output_number)
    LEFT JOIN uneven_cohorts AS uneven USING (publication_year, subfield_id)
),
of_entities AS (
    SELECT publication_year, entity_type, [
        {% for figure in figures %}
        coalesce(sum(fractional_scored_count * {{ figure.name | name }}), 0),
        {% endfor %}
    ] AS totals
    FROM {{ metrics }} WHERE entity_type IN {{ kinds }} GROUP BY ALL
)
SELECT publication_year, entity_type, unnest(figures, recursive := true)
FROM (
    SELECT publication_year, entity_type, [
        {% for figure in figures %}
        {
            figure: {{ figure.name }},
            world: (
                coalesce(any_value(totals[{{ loop.index }}]), 0)
                + sum(nobodys * {{ figure.scale }} * {{ figure.source | name }})
            ) / count(*),
            -- Null, and so not held to anything, for a span that some outputs have no score in.
            expected: if(
                count({{ figure.source | name }}) = count(*),
                avg(if(is_even, {{ figure.world }}, {{ figure.scale }} * {{ figure.source | name }})),
                NULL
            )
        },
        {% endfor %}
    ] AS figures
    FROM parts LEFT JOIN of_entities USING (publication_year, entity_type)
    GROUP BY publication_year, entity_type
)
