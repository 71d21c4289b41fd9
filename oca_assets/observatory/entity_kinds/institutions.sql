-- The institutions that each author names.
SELECT index, position, organisation, is_paying FROM {{ affiliations }} WHERE organisation IS NOT NULL
