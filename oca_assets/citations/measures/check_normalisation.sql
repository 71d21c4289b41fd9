-- The years that break what follows from the formulas. A citing journal's links weigh, together, as
-- much as its citable outputs of the year, so the weights of all links sum to a whole number.
SELECT citing_year,
    fsum(network_share_pct) AS network_share_pct,
    weighted_avg(network_influence, citable_outputs_5y) AS mean_network_influence,
    fsum(source_normalised_impact * citable_outputs_3y) / 3 AS citing_outputs
FROM {{ indicators }} AS indicators
GROUP BY citing_year
HAVING abs(fsum(indicators.network_share_pct) - 100) > 1e-6
    OR abs(mean_network_influence - 1) > 1e-6
    OR abs(citing_outputs - round(citing_outputs)) > 1e-6 + 1e-9 * citing_outputs
