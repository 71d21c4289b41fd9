-- Where the citations went. Of those whose cited work has no DOI, some cite an OMID that Meta lacks.
WITH without_doi AS (FROM {{ by_work }} ANTI JOIN {{ dois }} USING (work)),
in_meta AS (SELECT unnest(omids) AS work FROM {{ records }} WHERE dois = [])
SELECT
    coalesce(sum(citing_works + of_itself + repeats), 0),
    coalesce(sum(of_itself), 0),
    coalesce(sum(repeats), 0),
    (SELECT coalesce(sum(citing_works), 0) FROM without_doi),
    (SELECT coalesce(sum(citing_works), 0) FROM without_doi ANTI JOIN in_meta USING (work))
FROM {{ by_work }}
