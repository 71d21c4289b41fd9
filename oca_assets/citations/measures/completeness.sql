    (citing_year < year({{ periods.release_date }}::DATE))::INTEGER AS citing_year_is_complete,
    {{ periods.release_date }}::DATE AS release_date
