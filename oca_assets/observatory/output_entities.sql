-- An output's weight of 1 is split equally among its authors, and an author's part among their
-- institutions, or their countries. A part with no institution goes to nobody.
WITH known AS MATERIALIZED (SELECT *, unnest(aliases) AS alias FROM {{ organisations }}),
institution_of AS (SELECT alias, entity_id, country_code FROM known WHERE entity_type = 'institution'),

authorships AS NOT MATERIALIZED (
    SELECT output_id, publication_year, 1 / authors_count AS part,
        generate_subscripts(details.authorships, 1) AS place, unnest(details.authorships) AS a
    FROM {{ outputs }}
),
affiliations AS MATERIALIZED (
    SELECT DISTINCT output_id, publication_year, place, part, entity_id, country_code
    FROM (
        SELECT output_id, publication_year, place, part,
            unnest([organisation_key(i.id, i.ror, i.display_name) FOR i IN a.institutions]) AS alias
        FROM authorships
    )
    JOIN institution_of USING (alias)
),

authors AS (
    -- A name alone would merge namesakes, so an author with no identifier is no entity.
    SELECT output_id, publication_year, coalesce(a.author.id, a.author.orcid) AS entity_id,
        min(a.author.display_name) AS entity_name, min(a.author.orcid) AS orcid,
        count(*) * min(part) AS fractional_weight
    FROM authorships WHERE entity_id IS NOT NULL GROUP BY ALL
),
institutions AS MATERIALIZED (
    SELECT output_id, publication_year, entity_id, stable_sum(share) AS fractional_weight,
        flag(count(share) = 0) AS is_inherited
    FROM (
        SELECT output_id, publication_year, entity_id,
            part / count(*) OVER (PARTITION BY output_id, place) AS share
        FROM affiliations
        UNION ALL
        SELECT output_id, publication_year, ancestor, NULL
        FROM affiliations
        JOIN (SELECT entity_id, unnest(ancestors) AS ancestor FROM {{ organisations }}) USING (entity_id)
    )
    GROUP BY ALL
),
country_shares AS MATERIALIZED (
    SELECT output_id, publication_year, country, part / count(*) OVER (PARTITION BY output_id, place) AS share
    FROM (
        SELECT output_id, publication_year, place, part, upper(unnest(a.countries)) AS country FROM authorships
        UNION
        SELECT output_id, publication_year, place, part, country_code FROM affiliations
    )
    WHERE country <> ''
),
in_crossref AS MATERIALIZED (
    SELECT output_id, publication_year, has_publisher, crossref.*
    FROM (
        SELECT output_id, publication_year, unnest(dois) AS doi,
            coalesce(details.publisher.id, details.publisher.display_name) IS NOT NULL AS has_publisher
        FROM {{ outputs }}
    )
    JOIN {{ crossref }} AS crossref USING (doi)
),
funders_and_publishers AS (
    SELECT 'funder' AS entity_type, output_id, publication_year,
        unnest([organisation_key(f.id, f.ror, f.display_name) FOR f IN details.funders]) AS alias
    FROM {{ outputs }}
    UNION ALL
    SELECT 'funder', output_id, publication_year, unnest(funders).key FROM in_crossref
    UNION ALL
    SELECT 'publisher', output_id, publication_year,
        organisation_key(details.publisher.id, NULL, details.publisher.display_name)
    FROM {{ outputs }}
    UNION ALL
    SELECT 'publisher', output_id, publication_year, min(publisher_key)
    FROM in_crossref WHERE NOT has_publisher GROUP BY ALL
)

SELECT 'author' AS entity_type, *, 0 AS is_inherited FROM authors

UNION ALL BY NAME
SELECT entity_type, institutions.*, entity_name, ror
FROM institutions JOIN {{ organisations }} USING (entity_id) WHERE entity_type = 'institution'

{% for kind in ('country', 'subregion', 'region') %}
UNION ALL BY NAME
SELECT {{ kind }} AS entity_type, output_id, publication_year, {{ kind | name }} AS entity_id,
    coalesce({{ (kind ~ '_name') | name }}, entity_id) AS entity_name, 0 AS is_inherited,
    stable_sum(share) AS fractional_weight
FROM country_shares LEFT JOIN {{ countries }} USING (country) WHERE entity_id IS NOT NULL GROUP BY ALL

{% endfor %}
UNION ALL BY NAME
SELECT DISTINCT entity_type, output_id, publication_year, entity_id, entity_name, ror, 0 AS is_inherited
FROM funders_and_publishers JOIN known USING (entity_type, alias)

UNION ALL BY NAME
SELECT 'journal' AS entity_type, output_id, publication_year, journal_id AS entity_id,
    journal_title AS entity_name, 0 AS is_inherited
FROM {{ outputs }} WHERE journal_id IS NOT NULL

UNION ALL BY NAME
SELECT 'book' AS entity_type, output_id, publication_year, entity_id, min(book_title) AS entity_name,
    0 AS is_inherited
FROM (SELECT *, unnest(isbns) AS entity_id FROM in_crossref) GROUP BY ALL

UNION ALL BY NAME
SELECT DISTINCT 'group' AS entity_type, output_id, publication_year, group_name AS entity_id,
    group_name AS entity_name, 0 AS is_inherited
FROM institutions JOIN {{ organisations }} USING (entity_id) JOIN {{ groups }} USING (ror)
WHERE entity_type = 'institution'
