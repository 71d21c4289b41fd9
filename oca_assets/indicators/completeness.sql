{# Whether each window is closed. Citations by year start in 2012. #}
    {% for w in periods.windows %}
    if({{ periods.release_date }}::DATE IS NULL, NULL, flag(
        publication_year + {{ w }} < year({{ periods.release_date }}::DATE)
        AND publication_year + 1 >= {{ periods.first_citing_year }}
    )) AS window_{{ w }}y_is_complete,
    {% endfor %}
    {{ periods.release_date }}::DATE AS release_date
