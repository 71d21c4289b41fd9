select
    {{ openalex_url('W', 'work_number') }} as work_id,
    {{ openalex_url('S', 'unnest(list_distinct([journal.number for journal in journals]))') }}
        as source_id
from {{ source('oca', 'openalex_scan') }}
