-- "Fees": the journals and years of which a list says that they charge nothing, or that have a
-- diamond work. Of several lists, the one that speaks first decides.
WITH listed AS (
    SELECT openalex_number('S', journal_id) AS free_journal, publication_year AS free_year,
        arg_min(says_free, precedence) AS is_listed_as_free
    FROM (
        SELECT *, coalesce(
            {% if 'is_diamond' in listed.columns %}if(is_diamond = 1, true, NULL),{% endif %}
            {% for name in ('apc', 'doaj_apc') if name in listed.columns %}
            lower(strip_accents({{ name | name }})) IN ('no', 'n', 'nao', 'false', 'falso', '0'),
            {% endfor %}
            NULL::BOOLEAN
        ) AS says_free
        FROM {{ listed }}
    )
    WHERE says_free IS NOT NULL
    GROUP BY ALL
),
diamond AS (
    SELECT DISTINCT journals[1].number AS free_journal, output_year AS free_year, true AS has_diamond_work
    FROM {{ works }} WHERE is_diamond
)
FROM listed FULL JOIN diamond USING (free_journal, free_year)
