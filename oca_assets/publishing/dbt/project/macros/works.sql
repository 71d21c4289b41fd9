{# The scan keeps the number of a work or a source; the relational schema has its URL. #}
{% macro openalex_url(letter, number) -%}
    'https://openalex.org/{{ letter }}' || {{ number }}
{%- endmacro %}

{# Changes whenever a work's rows in works_authorships would. #}
{% macro authorships_checksum() -%}
    md5_number_lower(json_array(
        details.authorships, details.authors_count, details.is_authors_truncated
    ))
{%- endmacro %}

{# A release that was read without its flag must stop the build, and not quietly empty a model. #}
{% macro require_details(column) -%}
    if(details is null, error('These works were read without --observatory'), {{ column }})
{%- endmacro %}
