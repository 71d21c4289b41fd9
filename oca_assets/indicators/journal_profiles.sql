-- "Editorial profiles" in docs/method.md. A `unit` is a journal, or one year of it.
WITH articles AS NOT MATERIALIZED (FROM {{ articles }}),

journals AS (
    SELECT {{ unit }}, min(journal_id) AS journal_id,
        arg_min(COLUMNS(['journal_title', 'scielo_country']), (-publication_year, article_id)),
        as_set(flatten(list(DISTINCT journal_issns))) AS journal_issns,
        as_set(flatten(list(DISTINCT subject_areas))) AS subject_areas
    FROM articles GROUP BY {{ unit }}
),

research AS NOT MATERIALIZED (
    SELECT *,
        -- Null where the journal's own country is not known.
        len(countries) - len([c FOR c IN countries IF c = scielo_country])
            + if(scielo_country IS NULL, NULL, 0) AS abroad,
        if(accepted_on >= received_on, accepted_on - received_on, NULL) AS to_acceptance,
        if(published_on >= received_on, published_on - received_on, NULL) AS to_publication
    FROM articles WHERE is_research = 1
),

figures AS (
    SELECT {{ unit }},
        count(*) AS articles_count,
        sum(is_retracted) AS retracted_count,
        100 * sum(has_doi) / count(*) AS with_doi_pct,
        100 * how_many('en' IN languages) / count(*) AS english_pct,
        100 * how_many(len(languages) > 1) / count(*) AS multilingual_pct,
        sum(len(countries)) AS affiliations_with_country_count,
        100 * sum(abroad) / nullif(sum(len(countries)), 0) AS foreign_affiliations_pct,
        sum(len(unread_countries)) AS unread_countries_count,
        how_many(len(countries) > 0) AS articles_with_country_count,
        100 * sum(sign(abroad)) / nullif(articles_with_country_count, 0) AS foreign_articles_pct,
        how_many(cardinality(institutions) > 0) AS articles_with_institution_count,
        100 * sum(authors_with_orcid_count) / sum(authors_count) AS authors_with_orcid_pct,
        sum(authors_count) AS authors_count,
        count(to_acceptance) AS articles_with_acceptance_count,
        median(to_acceptance) AS median_days_to_acceptance,
        count(to_publication) AS articles_with_publication_count,
        median(to_publication) AS median_days_to_publication
    FROM research GROUP BY {{ unit }}
),

spellings AS (
    SELECT {{ unit }}, institution.key, institution.value AS name, count(*) AS n
    FROM (SELECT {{ unit }}, unnest(map_entries(institutions)) AS institution FROM research)
    GROUP BY ALL
),

-- Of equally large ones, the first by name; and each in its commonest spelling.
largest AS (
    SELECT {{ unit }}, arg_min(name, (-n, key)) AS largest_institution, max(n) AS naming_it
    FROM (
        SELECT {{ unit }}, key, arg_min(name, (-n, name)) AS name, sum(n) AS n
        FROM spellings GROUP BY {{ unit }}, key
    )
    GROUP BY {{ unit }}
)

SELECT * EXCLUDE (naming_it) REPLACE (
        {% for name in counts %}coalesce({{ name | name }}, 0)::BIGINT AS {{ name | name }}, {% endfor %}
    ),
    100 * naming_it / articles_with_institution_count AS largest_institution_pct
FROM journals LEFT JOIN figures USING ({{ unit }}) LEFT JOIN largest USING ({{ unit }})
