select
    {{ openalex_url('W', 'work_number') }} as work_id,
    {{ openalex_url('W', 'unnest(list_distinct(referenced_works))') }} as referenced_work_id
from {{ source('oca', 'openalex_scan') }}
