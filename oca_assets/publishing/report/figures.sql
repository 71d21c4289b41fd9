{# For each span: MNCS and its bounds, then the top-10% share and its bounds. Six decimals, so that
   the page's own rounding gives what rounding the published figure gives. #}
{% for span in periods.spans %}
[
    {% for name in ('mncs_', 'pp_top_10pct_') %}
    {% for side in ('', '_lower', '_upper') %}
    round({{ (name ~ span.name ~ side) | name }}, 6),
    {% endfor %}
    {% endfor %}
],
{% endfor %}
