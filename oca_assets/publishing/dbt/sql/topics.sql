select
    id,
    display_name,
    subfield.id as subfield_id,
    subfield.display_name as subfield_display_name,
    field.id as field_id,
    field.display_name as field_display_name,
    domain.id as domain_id,
    domain.display_name as domain_display_name,
    description,
    keywords,
    ids.wikipedia as wikipedia_id,
    siblings,
    works_count,
    cited_by_count,
    updated_date
from {{ source('oca', 'openalex_topics') }}
