{# Whether each window is closed. Citations by year start in 2012. #}
    {% for w in shape.windows %}
    if({{ shape.release_date }}::DATE IS NULL, NULL, flag(
        publication_year + {{ w }} < year({{ shape.release_date }}::DATE)
        AND publication_year + 1 >= {{ shape.first_citing_year }}
    )) AS window_{{ w }}y_is_complete,
    {% endfor %}
    {{ shape.release_date }}::DATE AS release_date
