select distinct institution_id, associated.id as associated_institution_id, associated.relationship
from (
    select id as institution_id, unnest(associated_institutions) as associated
    from {{ source('oca', 'openalex_institutions') }}
)
where associated.id is not null
