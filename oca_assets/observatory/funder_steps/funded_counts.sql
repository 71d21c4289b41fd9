{# In entity_metrics.sql. For a country or an institution, a funder is domestic if it is of that `home`
   country; for any other entity, if it is of the country of one of the output's authors. #}
{% if funding %}
count(funder_countries) AS funded_count,
count(*) FILTER (if(home IS NULL, has_domestic_funder, list_contains(funder_countries, home)))
    AS domestic_funded_count,
count(*) FILTER (if(
    home IS NULL, has_foreign_funder, len(funder_countries) > list_contains(funder_countries, home)::INTEGER
)) AS international_funded_count,
count(*) FILTER (has_government_funder) AS government_funded_count,
count(*) FILTER (has_private_funder) AS private_funded_count,
{% else %}
NULL AS funded_count, NULL AS domestic_funded_count, NULL AS international_funded_count,
NULL AS government_funded_count, NULL AS private_funded_count,
{% endif %}
