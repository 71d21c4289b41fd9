select
    id,
    issn_l,
    issn,
    display_name,
    host_organization_name as publisher,
    type,
    country_code,
    works_count,
    cited_by_count,
    is_oa,
    is_in_doaj,
    homepage_url,
    updated_date
from {{ source('oca', 'openalex_sources') }}
