SELECT
    {% include "sources/linked/parsed_columns.sql" %}
    funder_doi_url(record.id) AS funder_doi,
    funder_doi AS record_key,
    one_line(record.name) AS name,
    as_set([one_line(label.name) FOR label IN record.labels IF NOT label.is_short]) AS other_names,
    as_set([one_line(label.name) FOR label IN record.labels IF label.is_short]) AS abbreviations,
    record.country_code,
    CASE lower(one_line(record.type)) WHEN 'gov' THEN 'government' WHEN 'pri' THEN 'private' END
        AS funder_kind,
    one_line(record.subtype) AS funder_subtype,
    as_set([funder_doi_url(link) FOR link IN record.parents]) AS parents,
    as_set([funder_doi_url(link) FOR link IN record.successors]) AS successors,
    flag(record.is_deprecated) AS is_deprecated,
    CASE
        WHEN funder_doi IS NULL THEN 'its id is not a DOI of the Funder Registry'
        WHEN name IS NULL THEN 'it has no preferred name'
    END AS rejection
FROM {{ records }}
