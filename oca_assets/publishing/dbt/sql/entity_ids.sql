select id as ${entity}_id, id as openalex, ids.* exclude (openalex)
from {{ source('oca', 'openalex_${entity}s') }}
