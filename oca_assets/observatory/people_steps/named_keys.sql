-- Authors under the name in their ORCID record, with their employers of that year. An employment
-- that lacks its start or its end is open on that side.
WITH keys AS MATERIALIZED (FROM {{ keys }}),
persons AS MATERIALIZED (
    SELECT entity_number, publication_year, people.orcid, name,
        [
            job FOR job IN employments
            IF publication_year BETWEEN coalesce(job.start_year, 0) AND coalesce(job.end_year, 9999)
        ] AS jobs
    FROM {{ people }} AS people JOIN (SELECT entity_number, publication_year FROM keys) USING (entity_number)
),
institutions AS (
    SELECT entity_number, publication_year,
        list(coalesce(institution_id, if(job.id_source = 'ROR', job.id, NULL))) AS employer_ids
    FROM (SELECT entity_number, publication_year, unnest(jobs) AS job FROM persons)
    LEFT JOIN {{ employers }} ON id = job.id
    GROUP BY ALL
)
SELECT keys.* REPLACE (coalesce(name, entity_name) AS entity_name, coalesce(persons.orcid, keys.orcid) AS orcid),
    if(persons.orcid IS NULL, NULL, as_set([job.name FOR job IN jobs])) AS employers,
    if(persons.orcid IS NULL, NULL, as_set(employer_ids)) AS employer_ids
FROM keys
LEFT JOIN persons USING (entity_number, publication_year)
LEFT JOIN institutions USING (entity_number, publication_year)
