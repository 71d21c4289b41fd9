{# The scan keeps the number of a work or a source; the relational schema has its URL. #}
{% macro openalex_url(letter, number) -%}
    'https://openalex.org/{{ letter }}' || {{ number }}
{%- endmacro %}

{# Changes whenever a work's rows in works_authorships would. #}
{% macro authorships_checksum() -%}
    md5_number_lower(json_array(details.authorships, details.is_authors_truncated))
{%- endmacro %}
