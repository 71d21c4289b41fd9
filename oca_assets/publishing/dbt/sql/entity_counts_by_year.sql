select id as ${entity}_id, unnest(counts_by_year, recursive := true)
from {{ source('oca', 'openalex_${entity}s') }}
