select id as institution_id, geo.*
from {{ source('oca', 'openalex_institutions') }}
where geo is not null
