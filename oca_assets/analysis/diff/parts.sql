-- How each unit's MNCS moved. Going from the old figure to the new one, a single thing changes at
-- each step, so the parts add up:
--   old → only the works in both → with their new citations → against the old cohorts as they have
--   grown → against the new cohorts → new
{% set steps = (
    ('old_mncs', 'old', 'old', 'old', false),
    ('kept', 'old', 'old', 'old', true),
    ('recited', 'new', 'old', 'old', true),
    ('grown', 'new', 'growth', 'old', true),
    ('rebased', 'new', 'new', 'old', true),
    ('new_mncs', 'new', 'new', 'new', false),
) %}
WITH stages AS (
    SELECT
        unit_id,
        count(old.work_id) AS old_count,
        count(new.work_id) AS new_count,
        how_many(old.work_id = new.work_id) AS in_both,
        sum(old.citations) FILTER (old.work_id = new.work_id) AS old_citations,
        sum(new.citations) FILTER (old.work_id = new.work_id) AS new_citations,
        -- What the works in both would have now, had each kept its standing in its cohort.
        sum(normalised_score(old.citations, old.mean) * growth.mean)
            FILTER (old.work_id = new.work_id) AS expected_citations,
        -- A unit has an MNCS only if all its works have a score.
        {% for name, citations, mean, side, only_both in steps %}
        unit_mean(
            normalised_score({{ citations | name }}.citations, {{ mean | name }}.mean),
            if({% if only_both %}old.work_id = new.work_id{% else %}true{% endif %}, {{ side | name }}.weight, NULL)
        ) AS {{ name | name }},
        {% endfor %}
    FROM {{ old }} AS old FULL JOIN {{ new }} AS new USING (unit_id, work_id)
    LEFT JOIN {{ growth }} AS growth
        ON growth.publication_year = old.publication_year
        AND growth.category_openalex_id = old.category_openalex_id
    GROUP BY unit_id
)
SELECT
    unit_id,
    old_count,
    new_count,
    new_count - in_both AS works_gained,
    old_count - in_both AS works_lost,
    old_mncs,
    new_mncs,
    new_mncs - old_mncs AS change,
    if(change IS NULL, NULL, coalesce(kept - old_mncs + new_mncs - rebased, change)) AS from_works,
    if(change IS NULL, NULL, coalesce(recited - kept, 0)) AS from_citations,
    if(change IS NULL, NULL, coalesce(rebased - recited, 0)) AS from_baseline,
    if(change IS NULL, NULL, coalesce(grown - kept, 0)) AS from_relative_citations,
    if(change IS NULL, NULL, coalesce(rebased - grown, 0)) AS from_relative_baseline,
    old_citations::BIGINT AS old_citations,
    new_citations::BIGINT AS new_citations,
    expected_citations
FROM stages
