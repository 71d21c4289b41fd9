{% test unique_together(model, columns) %}

select {% for name in columns %}{{ adapter.quote(name) }}, {% endfor %} count(*) as times
from {{ model }}
group by all
having times > 1

{% endtest %}
