-- The links to citable outputs of Y-1 to Y-`max_age`, in the bucket of the citing year Y.
SELECT citing_year AS bucket, citing_journal_number, cited_journal_number,
    citing_year - cited_year AS age,
    {% if max_age > 2 %}
    -- An active link goes from a citable output of Y to one of Y-3 to Y-1.
    if(citing_is_citable AND age <= 3, citing_number, NULL) AS active_citing_number,
    {% endif %}
FROM {{ links }}
WHERE cited_is_citable AND age BETWEEN 1 AND {{ max_age }} AND citing_year <= {{ last_year }}
