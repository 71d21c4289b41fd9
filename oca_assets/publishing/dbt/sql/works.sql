select
    {{ openalex_url('W', 'work_number') }} as id,
    'https://doi.org/' || doi as doi,
    title,
    title as display_name,
    publication_year,
    type,
    citations_total as cited_by_count,
    is_retracted,
    is_paratext,
    is_xpac,
    language,
    updated_at as updated_date
from {{ source('oca', 'openalex_scan') }}
