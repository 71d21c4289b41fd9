"""The `[sources]` section of imports.toml."""

from oca_assets.schema.import_config import Section, Texts


class Sources(Section):
    preference: Texts = ("wos", "scopus", "crossref", "openalex", "zenodo", "ris")
