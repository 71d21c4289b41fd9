-- The institutions that each author names.
SELECT place, seat, organisation FROM {{ affiliations }} WHERE organisation IS NOT NULL
