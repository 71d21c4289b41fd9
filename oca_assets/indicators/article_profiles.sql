-- What each article's records say of it ("Editorial profiles" in docs/method.md).
WITH links AS NOT MATERIALIZED (FROM {{ links }}),

-- The records' content settles the order only in a dump that holds two copies of one.
said AS (
    SELECT article_id,
        arg_min(
            COLUMNS(['authors_count', 'authors_with_orcid_count']),
            (pid, collection, -authors_count, -authors_with_orcid_count)
        ) FILTER (authors_count > 0),
        arg_min(
            {known: countries, unread: unread_countries},
            (len(countries) = 0, len(countries || unread_countries) = 0, pid, collection, countries)
        ) AS affiliations,
        arg_min(institutions, (pid, collection, institutions)) FILTER (cardinality(institutions) > 0)
            AS institutions,
        arg_min(subject_areas, (pid, collection, subject_areas)) FILTER (len(subject_areas) > 0)
            AS subject_areas,
        {% for day in ('received_on', 'accepted_on', 'published_on') %}
        arg_min({{ day | name }}, (pid, collection, {{ day | name }})) AS {{ day | name }},
        {% endfor %}
    FROM {{ parsed }} AS parsed
    JOIN (SELECT article_id, unnest(records) AS record FROM links)
        ON record.pid = pid AND record.collection IS NOT DISTINCT FROM collection
    GROUP BY article_id
)

SELECT article_id,
    scielo_year AS publication_year,
    scielo_journal_key(scielo_journal_id, scielo_issns, scielo_journal_title) AS journal_key,
    scielo_journal_id AS journal_id,
    -- An article that a correction moved says nothing of the journal that it is in now.
    coalesce(moved_to.title, scielo_journal_title) AS journal_title,
    coalesce(moved_to.issns, scielo_issns) AS journal_issns,
    if(moved_to IS NULL, as_set(subject_areas), []) AS subject_areas,
    coalesce(if(moved_to IS NULL, own.code, NULL), usual.code) AS scielo_country,
    flag(non_research_type IS NULL) AS is_research,
    is_retracted,
    flag(len(dois) > 0) AS has_doi,
    articles.languages,
    authors_count, authors_with_orcid_count,
    affiliations.known AS countries,
    affiliations.unread AS unread_countries,
    coalesce(institutions, map()) AS institutions,
    received_on, accepted_on, published_on
FROM links
JOIN (SELECT article_id, languages FROM {{ articles }}) AS articles USING (article_id)
LEFT JOIN said USING (article_id)
LEFT JOIN (SELECT DISTINCT written, code FROM {{ countries }}) AS own ON own.written = links.scielo_country
LEFT JOIN (
    SELECT journal_key AS its_key, arg_min(code, (-articles_count, code)) AS code
    FROM {{ countries }} GROUP BY journal_key
) AS usual ON its_key = scielo_journal_key(scielo_journal_id, scielo_issns, scielo_journal_title)
