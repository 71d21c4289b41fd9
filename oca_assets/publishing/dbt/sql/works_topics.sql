select
    {{ openalex_url('W', 'work_number') }} as work_id,
    topic_id,
    topic_score as score,
    topic as topic_name
from {{ source('oca', 'openalex_scan') }}
where topic_id is not null
