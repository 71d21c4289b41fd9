"""The observatory's optional inputs, which join on a DOI or a ROR id."""
