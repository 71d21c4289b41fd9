select
    id,
    orcid,
    display_name,
    display_name_alternatives,
    works_count,
    cited_by_count,
    last_known_institutions[1].id as last_known_institution,
    updated_date
from {{ source('oca', 'openalex_authors') }}
