"""The `[repository]` section of imports.toml."""

from oca_assets.schema.import_config import Section


class Repository(Section):
    url: str | None = None
