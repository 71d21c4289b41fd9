select
    {{ openalex_url('W', 'work_number') }} as work_id,
    {{ require_details('details.access.is_oa') }} as is_oa,
    details.access.oa_status,
    details.access.has_repository_copy as any_repository_has_fulltext
from {{ source('oca', 'openalex_scan') }}
