"""imports.toml: the institution, its sources, and what goes where in its repository."""

from pydantic import Field

from oca_assets.schema.import_config import ConfigPath, Institution, Section, Texts
from oca_assets.sources.dspace.config import Repository
from oca_assets.sources.imports.config import Sources


class Target(Section):
    """One of the repository's types, and the sources' types that become it."""

    collection: str | None = None  # a UUID or a handle
    source_types: Texts = Field(alias="from")


class Staff(Section):
    file: ConfigPath | None = None


class Config(Section):
    institution: Institution
    sources: Sources = Sources()
    repository: Repository = Repository()
    staff: Staff = Staff()
    types: dict[str, Target] = Field(default_factory=dict)
