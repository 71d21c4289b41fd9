{# For each span: MNCS and its bounds, then the top-10% share and its bounds. #}
{% for span in periods.spans %}
[
    {% for name in ('mncs_', 'pp_top_10pct_') %}
    {% for side in ('', '_lower', '_upper') %}
    shown({{ (prefix | default('') ~ name ~ span.name ~ side) | name }}),
    {% endfor %}
    {% endfor %}
],
{% endfor %}
