select id as work_id, id as openalex, doi
from {{ ref('works') }}
