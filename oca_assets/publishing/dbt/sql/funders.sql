select
    id,
    display_name,
    alternate_titles,
    country_code,
    description,
    awards_count,
    works_count,
    cited_by_count,
    updated_date
from {{ source('oca', 'openalex_funders') }}
