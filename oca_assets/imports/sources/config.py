"""The `[sources]` section of imports.toml."""

from typing import Annotated

from pydantic import AfterValidator, Field

from oca_assets.core.settings import WebUrl
from oca_assets.core.text import suggestion
from oca_assets.imports.institution import ONE_OR_MORE, ConfigPath, Section

_PREFERENCE = ("wos", "scopus", "crossref", "openalex", "pubmed", "zenodo", "ris", "bibtex", "csv")


def source_of(section: str) -> str:
    """Both of Clarivate's APIs give the records of one database."""
    return section.replace("wos_starter", "wos")


def _preference(typed: tuple[str, ...]) -> tuple[str, ...]:
    """Sources that are left out follow those that are named."""
    names = [source_of(name.lower()) for name in typed]
    for name in names:
        if name not in _PREFERENCE:
            raise ValueError(f"{name} is not a source; {suggestion(name, _PREFERENCE)}")
    return tuple(dict.fromkeys((*names, *_PREFERENCE)))


class ApiOptions(Section):
    """What is left out has the source's default."""

    query: Annotated[tuple[Annotated[str, Field(min_length=1)], ...], ONE_OR_MORE] = ()
    url: WebUrl | None = None
    per_second: float | None = Field(None, gt=0)


class ScopusOptions(ApiOptions):
    subscriber: bool = True


class Sources(Section):
    """An API is harvested if the file has its section."""

    preference: Annotated[tuple[str, ...], ONE_OR_MORE, AfterValidator(_preference)] = _PREFERENCE
    files: Annotated[tuple[ConfigPath, ...], ONE_OR_MORE] = ()
    by_orcid: bool = False  # the APIs are also asked for the works of each member of staff
    first_year: int | None = Field(None, ge=1000, le=9999)  # of the works that are wanted
    wos: ApiOptions | None = None
    wos_starter: ApiOptions | None = None
    scopus: ScopusOptions | None = None
    openalex: ApiOptions | None = None
    crossref: ApiOptions | None = None
    zenodo: ApiOptions | None = None

    @property
    def apis(self) -> dict[str, ApiOptions]:
        return {name: options for name, options in self if isinstance(options, ApiOptions)}

    @property
    def has_any(self) -> bool:
        return bool(self.apis or self.files)
