{# "Entities" in docs/observatory.md: what is counted over `rows`, which are an entity's outputs. #}
count(*) AS outputs_count,
{% for name in tables.ACCESS_MEASURES %}
how_many({{ ('is_' ~ name) | name }}) AS {{ (name ~ '_count') | name }},
{% endfor %}
how_many(citations_openalex > 0) AS cited_count,
sum(citations_openalex) AS citations_openalex,

-- Another source may know only a few of the outputs. If it knows none, these are null.
count(rows.citations_crossref) AS crossref_outputs_count,
sum(rows.citations_crossref) AS citations_crossref,
sum((rows.citations_opencitations > 0)::INTEGER) AS opencitations_outputs_count,
sum(rows.citations_opencitations) AS citations_opencitations,
sum((rows.mentions_count > 0)::INTEGER) AS mentioned_outputs_count,
sum(rows.mentions_count) AS mentions_count,
count(countries_count) AS with_country_count,
sum((countries_count > 1)::INTEGER) AS international_count,

count(rows.apc_usd) AS apc_outputs_count,
rounded(stable_sum(rows.apc_usd), 2) AS apc_usd,
count(apc_weight) AS paid_for_count,
rounded(stable_sum(rows.apc_usd * apc_weight), 2) AS corresponding_apc_usd,
count(in_full) AS scored_count,
count(in_part) AS weighted_count,
rounded(stable_sum(weight), 9) AS fractional_count,
rounded(stable_sum(in_part), 9) AS fractional_scored_count,
{% if funding %}
how_many(is_funded) AS funded_count,
how_many(has_government_funder) AS government_funded_count,
how_many(has_private_funder) AS private_funded_count,
-- A funder is domestic if it is of the country of one of the output's authors.
how_many(has_domestic_funder) AS domestic_to_authors,
how_many(has_foreign_funder) AS foreign_to_authors,
{% endif %}
