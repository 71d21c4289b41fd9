"""Every setting, with its default. Each is also an `OCA_` environment variable or `.env` line.

`make docs` writes docs/settings.md from this file: each group is a section, and its docstring is
the section's text. A setting that can hold a password has `repr=False`.
"""

import os
from collections.abc import Mapping
from datetime import date
from decimal import Decimal
from pathlib import Path
from typing import Annotated, Any, Literal, Self, get_args

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ByteSize,
    ConfigDict,
    Field,
    PositiveInt,
    ValidationError,
    model_validator,
)

from oca_assets.core.environment import ENV_FILE, env_file_variables, settings_among, variable
from oca_assets.core.errors import OcaError
from oca_assets.core.text import suggestion
from oca_assets.core.work_types import WORK_TYPES

Level = Literal["domain", "field", "subfield", "topic"]
Language = Literal["en", "pt", "es"]
Strategy = Literal["doi", "pid", "title"]
IMPORTS_FILE = Path("imports.toml")  # for `oca imports`, unless another is named
LEVELS: tuple[Level, ...] = get_args(Level)
OTHER_LISTS = "other_lists"  # for `without`: the lists of journals that are no longer given
STRATEGIES: tuple[Strategy, ...] = get_args(Strategy)


def _split(value: object) -> object:
    if isinstance(value, list | tuple) and all(isinstance(item, str) for item in value):
        value = ",".join(value)
    return (
        value.strip("[]").replace(",", " ").replace('"', "").split()
        if isinstance(value, str)
        else value
    )


def _split_paths(value: object) -> object:
    if isinstance(value, str) and not os.path.exists(os.path.expanduser(value)):
        return [path for path in value.split(os.pathsep) if path]
    return [value] if isinstance(value, str | os.PathLike) else value


def _work_type(typed: str) -> str:
    if typed.lower() not in WORK_TYPES:
        raise ValueError(f"OpenAlex has no type {typed}; {suggestion(typed.lower(), WORK_TYPES)}")
    return typed


def _optional_input(typed: str) -> str:
    name = typed.lower().replace("-", "_")
    optional = {*SOURCES, OTHER_LISTS} - {"openalex"}
    if name not in optional:
        raise ValueError(f"{typed} is not an optional input; {suggestion(name, optional)}")
    return name


def _api_key(typed: str | None) -> str | None:
    key = (typed or "").strip()
    if not all("!" <= character <= "~" for character in key):
        raise ValueError("has a space or another character that no key has; copy it again")
    return key or None


def _web_url(typed: str) -> str:
    if not typed.startswith(("http://", "https://")):
        raise ValueError("expected a URL that starts with https:// or http://")
    return typed


# A list typed as "2,3,5". Sorted, so that its order never makes a partition look stale.
_LIST = (BeforeValidator(_split), AfterValidator(lambda v: tuple(sorted(set(v)))))
Year = Annotated[int, Field(ge=1000, le=2999)]
Share = Annotated[Decimal, Field(ge=0, le=1, decimal_places=9), AfterValidator(Decimal.normalize)]
LocalPath = Annotated[Path, AfterValidator(lambda path: Path(os.path.expanduser(path)))]
LocalPaths = Annotated[
    tuple[LocalPath, ...] | None,
    BeforeValidator(_split_paths),
    AfterValidator(lambda paths: tuple(dict.fromkeys(paths or ())) or None),
]
ApiKey = Annotated[str | None, AfterValidator(_api_key)]
WebUrl = Annotated[str, AfterValidator(_web_url)]
WorkType = Annotated[str, AfterValidator(_work_type)]
OptionalInputs = Annotated[tuple[Annotated[str, AfterValidator(_optional_input)], ...], *_LIST]


def _default_memory() -> ByteSize:
    installed = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES")
    return ByteSize(min(installed // 4, 3_000_000_000))


def _default_threads() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class _Group(BaseModel):
    # Only `Settings` is ever validated, and building a validator for each group slows every start.
    model_config = ConfigDict(
        frozen=True, extra="forbid", hide_input_in_errors=True, defer_build=True
    )


class _Inputs(_Group, title="Inputs and range"):
    """A run stops if it lacks an input that the home was built with, so that a forgotten flag
    cannot change the results. To drop an input on purpose, name it in `--without` or `OCA_WITHOUT`.
    `--without corrections` also overrides `OCA_CORRECTIONS`, and `--corrections` overrides
    `OCA_WITHOUT=corrections`. To give fewer `--journals` than before, add `--without other-lists`.
    """

    openalex: str | None = Field(None, description="The snapshot: a folder, a file or `s3://`.")
    entities: bool = Field(
        False, description="Also load the snapshot's authors, sources and other folders."
    )
    scielo: str | None = Field(
        None, repr=False, description="The ArticleMeta dump, or a `mongodb://` URI."
    )
    journals: LocalPaths = Field(
        None,
        description="The journal workbook or another list of journals, xlsx or CSV. The flag may "
        "repeat, and the variable takes several paths with `:` between them.",
    )
    corrections: LocalPath | None = Field(None, description="The corrections CSV.")
    without: OptionalInputs = Field(
        (), description="Inputs to leave out, although the home was built with them."
    )
    baselines: LocalPath | None = Field(
        None, description="A `baselines.parquet`: the world's cohorts, to score a subset against."
    )
    home: LocalPath = Field(Path("oca-data"), description="The folder that holds all results.")
    start_year: Year = Field(2018, description="The first publication year to build.")
    end_year: Year = Field(
        default_factory=lambda: date.today().year,
        description="The last publication year to build. Default: this year.",
    )
    levels: Annotated[tuple[Level, ...], *_LIST] = Field(
        LEVELS, min_length=1, description="The category levels to build (`--level`)."
    )


class _Method(_Group, title="Method"):
    """A home remembers each of these that you gave another value than its default, and
    `OCA_PATTERN_MIN_LINKS` too. A run that lacks one of them stops, so that a forgotten variable
    cannot change the results. To go back to a default, give it once.

    `oca-prep` and `oca-metrics` have the defaults of SciELO's oca-metrics: they count `article`
    alone, retracted or not.
    """

    counted_types: Annotated[tuple[WorkType, ...], *_LIST] = Field(
        ("article", "data-paper", "review", "software-paper"),
        min_length=1,
        description="The OpenAlex types that count.",
    )
    exclude_retracted: bool = Field(True, description="Leave retracted works out.")
    windows: Annotated[tuple[PositiveInt, ...], *_LIST] = Field(
        (2, 3, 5), min_length=1, description="The citation windows, in years."
    )
    strategies: Annotated[tuple[Strategy, ...], *_LIST] = Field(
        STRATEGIES, description="The rules that join SciELO records."
    )
    min_publications: PositiveInt = Field(12, description="The fewest rows that are comparable.")
    min_share_domain: Share = Field(Decimal("0.0003"), description="α at domain level.")
    min_share_field: Share = Field(Decimal("0.001"), description="α at field level.")
    min_share_subfield: Share = Field(Decimal("0.005"), description="α at subfield level.")
    min_share_topic: Share = Field(Decimal("0.02"), description="α at topic level.")
    min_median_ratio: Annotated[Decimal, AfterValidator(Decimal.normalize)] = Field(
        Decimal(1), ge=0, le=1000, decimal_places=9, description="β, at every level."
    )


class _Checks(_Group, title="Checks"):
    coverage_warn: Share = Field(Decimal("0.8"), description="Coverage under this share warns.")
    coverage_fail: Share = Field(Decimal("0.5"), description="Coverage under this share fails.")
    row_drop_warn: Share = Field(
        Decimal("0.2"), description="A year that loses more than this share of its rows warns."
    )


class _Machine(_Group, title="Machine"):
    """Memory is for one run, and the default leaves room for several at once, as in a backfill.
    DuckDB gets 70% of it and spills the rest of its work into the home. The remainder is for Python
    and Arrow, which the setting does not limit.
    """

    memory: ByteSize = Field(
        default_factory=_default_memory,
        ge=200_000_000,
        description="Memory for one run, such as `8GB`. Default: a quarter of RAM, at most 3 GB.",
    )
    threads: PositiveInt = Field(
        default_factory=_default_threads, description="Threads for one run. Default: all cores."
    )
    check_disk: bool = Field(
        True, description="Stop before a run that is expected to need more disk than is free."
    )
    scan_batch_files: PositiveInt = Field(64, description="Snapshot files in one step of the scan.")
    s3_anonymous: bool | None = Field(
        None, description="Read S3 unsigned. Default: yes, unless AWS credentials are configured."
    )
    celery_broker: str | None = Field(
        None, repr=False, description="A Redis URL. With it, Dagster's runs go to Celery workers."
    )
    postgres_url: str | None = Field(
        None, repr=False, description="The PostgreSQL URL that a cluster's `dagster.yaml` reads."
    )
    celery_redeliver_seconds: PositiveInt = Field(
        3600, description="How long a lost worker's step waits before another worker takes it."
    )


class _Observatory(_Group, title="Observatory"):
    observatory: bool = Field(False, description="Also build the observatory's assets.")
    crossref: str | None = Field(None, description="Crossref works: a file or a folder.")
    unpaywall: str | None = Field(None, description="Unpaywall records: a file or a folder.")
    opencitations: str | None = Field(None, description="OpenCitations CSV: a file or a folder.")
    crossref_events: str | None = Field(None, description="Saved Crossref events.")
    ror: str | None = Field(None, description="The ROR dump: its zip, or JSON.")
    orcid: str | None = Field(None, description="ORCID's public data file: the summaries' tar.")
    funder_registry: str | None = Field(None, description="Crossref's Funder Registry, in RDF.")
    groups: LocalPath | None = Field(None, description="A CSV of groups of ROR ids.")


class _Citations(_Group, title="Citation graph"):
    citations: bool = Field(
        False, description="Also build the citation graph's assets. They need a whole release."
    )
    pattern_min_links: PositiveInt = Field(
        20, description="The fewest links that put a pair of journals in `citation_patterns`."
    )


class _Fetch(_Group, title="Fetch"):
    """[`oca fetch`](fetch.md) reads these, and the imports' OpenAlex source the first two."""

    openalex_api_key: ApiKey = Field(
        None,
        repr=False,
        description="The key that OpenAlex's API needs. It is free, at "
        "<https://openalex.org/settings/api>.",
    )
    openalex_api_url: WebUrl = Field("https://api.openalex.org", description="OpenAlex's API.")
    articlemeta_api_url: WebUrl = Field(
        "https://articlemeta.scielo.org/api/v1", description="ArticleMeta's API."
    )


class _Imports(_Group, title="Imports"):
    """Only [`oca imports`](imports.md) and its assets read these."""

    imports: LocalPath | None = Field(
        None, description="The path of `imports.toml`. With it, Dagster has the group `imports`."
    )
    imports_start_year: Year = Field(2018, description="The first year of that group's months.")
    unpaywall_api_url: WebUrl = Field(
        "https://api.unpaywall.org/v2", description="Unpaywall's API."
    )
    wos_api_key: ApiKey = Field(None, repr=False, description="A key to Web of Science Expanded.")
    wos_starter_api_key: ApiKey = Field(
        None, repr=False, description="A key to Web of Science Starter."
    )
    scopus_api_key: ApiKey = Field(None, repr=False, description="A key to Scopus.")
    scopus_insttoken: ApiKey = Field(
        None, repr=False, description="Scopus's institution token, for use off campus."
    )
    zenodo_token: ApiKey = Field(
        None, repr=False, description="A Zenodo token, which allows larger pages."
    )
    dspace_user: str | None = Field(
        None, repr=False, description="The e-mail address of the DSpace account that deposits."
    )
    dspace_password: str | None = Field(None, repr=False, description="That account's password.")


class _Publishing(_Group, title="Publishing"):
    report_language: Language = Field("en", description="The language of the report and workbooks.")
    search_url: str | None = Field(
        None, repr=False, description="The OpenSearch or Elasticsearch server to publish to."
    )
    search_ca_file: LocalPath | None = Field(
        None, description="The certificate authority to verify that server with."
    )
    dbt_project: LocalPath | None = Field(
        None, description="The folder that `oca dbt` wrote. With it, Dagster has the group `dbt`."
    )


class Settings(
    _Inputs, _Method, _Checks, _Machine, _Observatory, _Citations, _Fetch, _Imports, _Publishing
):
    """Only the values that it is given. `load_settings` adds those of the environment."""

    @model_validator(mode="after")
    def _given_or_left_out(self) -> Self:
        for name in self.without:
            if getattr(self, name, None):
                raise ValueError(f"{name} is both given and named in --without or OCA_WITHOUT")
        return self

    @model_validator(mode="after")
    def _years_in_order(self) -> Self:
        if self.start_year > self.end_year:
            raise ValueError(f"the start year {self.start_year} is after the end, {self.end_year}")
        return self

    @property
    def has_sources(self) -> bool:
        return any(getattr(self, name) for name in SOURCES)

    @property
    def years(self) -> range:
        return range(self.start_year, self.end_year + 1)

    def min_share(self, level: Level) -> Decimal:
        share: Decimal = getattr(self, f"min_share_{level}")
        return share


# The settings that name an input.
OBSERVATORY_SOURCES = tuple(name for name in _Observatory.model_fields if name != "observatory")
SOURCES = ("openalex", "scielo", "journals", "corrections", "baselines", *OBSERVATORY_SOURCES)
METHOD = (*_Method.model_fields, "pattern_min_links")
# What SciELO's oca-metrics counts. So did oca-assets by default, up to version 0.2.0.
ARTICLES_ALONE: Mapping[str, Any] = {"counted_types": ("article",), "exclude_retracted": False}
SECRETS = tuple(name for name, field in Settings.model_fields.items() if not field.repr)


def as_typed(value: object) -> str:
    """A setting's value, as its variable takes it."""
    return (",".join(map(str, value)) or "[]") if isinstance(value, list) else str(value).lower()


def load_settings(**given: Any) -> Settings:
    """The `given` settings over the environment's, over those of `.env`. None is "not given"."""
    names = Settings.model_fields
    if unknown := sorted(given.keys() - names):
        advice = suggestion(unknown[0], names, "docs/settings.md lists them")
        raise OcaError(f"{unknown[0]} is not a setting; {advice}")
    values: dict[str, Any] = {"without": ()}
    try:
        for layer in (
            settings_among(env_file_variables(), names, str(ENV_FILE)),
            settings_among(os.environ, names, "the environment"),
            {
                name: os.fspath(value) if isinstance(value, os.PathLike) else value
                for name, value in given.items()
                if value not in (None, "")
            },
        ):
            values = _overridden(values, layer)
        return Settings(**values)
    except ValidationError as error:
        problem = error.errors()[0]
        name = variable(str(problem["loc"][0])) if problem["loc"] else "settings"
        raise OcaError(f"{name}: {problem['msg'].removeprefix('Value error, ')}") from None


def _overridden(lower: Mapping[str, Any], upper: Mapping[str, Any]) -> dict[str, Any]:
    """For each input, the upper layer decides whether it is given or left out."""
    left_out = _Inputs(without=upper.get("without", ())).without
    still_left_out = [name for name in lower["without"] if name not in upper]
    kept = {name: value for name, value in lower.items() if name not in left_out}
    return {**kept, **upper, "without": (*still_left_out, *left_out)}
