SELECT
    {% include "sources/linked/parsed_columns.sql" %}
    orcid_url(record.id) AS orcid,
    orcid AS record_key,
    one_line(record.given_names) AS given_names,
    one_line(record.family_name) AS family_name,
    one_line(record.credit_name) AS credit_name,
    coalesce(credit_name, nullif(concat_ws(' ', given_names, family_name), '')) AS name,
    as_set([one_line(other) FOR other IN record.other_names]) AS other_names,
    as_set([
        {
            start_year: try_cast(job.start_year AS INTEGER),
            end_year: try_cast(job.end_year AS INTEGER),
            name: one_line(job.name),
            country_code: upper(one_line(job.country)),
            id_source: upper(one_line(job.id_source)),
            id: CASE upper(one_line(job.id_source))
                WHEN 'ROR' THEN ror_url(job.id)
                WHEN 'FUNDREF' THEN funder_doi_url(job.id)
                ELSE one_line(job.id)
            END
        }
        FOR job IN record.employments
    ]) AS employments,
    as_set([normal_doi(doi) FOR doi IN record.dois]) AS dois,
    coalesce(
        record.rejection, if(orcid IS NULL AND omission IS NULL, 'it has no ORCID iD', NULL)
    ) AS rejection
FROM {{ records }}
