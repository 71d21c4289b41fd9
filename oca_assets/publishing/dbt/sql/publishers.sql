select
    id,
    display_name,
    alternate_titles,
    country_codes,
    hierarchy_level,
    parent_publisher.id as parent_publisher,
    works_count,
    cited_by_count,
    updated_date
from {{ source('oca', 'openalex_publishers') }}
