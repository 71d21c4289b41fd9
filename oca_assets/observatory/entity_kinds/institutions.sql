-- The institutions that each author names.
SELECT index, position, organisation FROM {{ affiliations }} WHERE organisation IS NOT NULL
