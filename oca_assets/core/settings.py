"""Every setting, with its default. Each is also an `OCA_` environment variable or `.env` line."""

import os
from datetime import date
from decimal import Decimal
from pathlib import Path
from typing import Annotated, Any, Literal, Self, get_args

from pydantic import (
    AfterValidator,
    BeforeValidator,
    ByteSize,
    Field,
    PositiveInt,
    ValidationError,
    model_validator,
)
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from oca_assets.core.errors import OcaError

Level = Literal["domain", "field", "subfield", "topic"]
Strategy = Literal["doi", "pid", "title"]
LEVELS: tuple[Level, ...] = get_args(Level)
STRATEGIES: tuple[Strategy, ...] = get_args(Strategy)
OBSERVATORY_SOURCES = ("crossref", "unpaywall", "opencitations", "crossref_events", "ror", "groups")
SOURCES = ("openalex", "scielo", "journals", "corrections", *OBSERVATORY_SOURCES)


def _split(value: object) -> object:
    return (
        value.strip("[]").replace(",", " ").replace('"', "").split()
        if isinstance(value, str)
        else value
    )


# A list typed as "2,3,5". Sorted, so that its order never makes a partition look stale.
_LIST = (NoDecode, BeforeValidator(_split), AfterValidator(lambda v: tuple(sorted(set(v)))))
Year = Annotated[int, Field(ge=1000, le=2999)]
Share = Annotated[Decimal, Field(ge=0, le=1, decimal_places=9), AfterValidator(Decimal.normalize)]
LocalPath = Annotated[Path, AfterValidator(Path.expanduser)]


def _default_memory() -> ByteSize:
    installed = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES")
    return ByteSize(min(installed // 4, 3_000_000_000))


def _default_threads() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix="OCA_",
        env_file=".env",
        env_ignore_empty=True,
        extra="ignore",
        frozen=True,
        hide_input_in_errors=True,
    )

    openalex: str | None = Field(None, description="The snapshot: a folder, a file or `s3://`.")
    scielo: str | None = Field(
        None, repr=False, description="The ArticleMeta dump, or a `mongodb://` URI."
    )
    journals: LocalPath | None = Field(None, description="The journal workbook, xlsx or CSV.")
    corrections: LocalPath | None = Field(None, description="The corrections CSV.")
    home: LocalPath = Field(Path("oca-data"), description="The folder that holds all results.")
    start_year: Year = Field(2018, description="The first publication year to build.")
    end_year: Year = Field(
        default_factory=lambda: date.today().year,
        description="The last publication year to build. Default: this year.",
    )
    levels: Annotated[tuple[Level, ...], *_LIST] = Field(
        LEVELS, min_length=1, description="The category levels to build (`--level`)."
    )

    counted_types: Annotated[tuple[str, ...], *_LIST] = Field(
        ("article",), min_length=1, description="The OpenAlex types that count."
    )
    exclude_retracted: bool = Field(False, description="Leave retracted works out.")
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

    coverage_warn: Share = Field(Decimal("0.8"), description="Coverage under this share warns.")
    coverage_fail: Share = Field(Decimal("0.5"), description="Coverage under this share fails.")
    row_drop_warn: Share = Field(
        Decimal("0.2"), description="A year that loses more than this share of its rows warns."
    )

    memory: ByteSize = Field(
        default_factory=_default_memory,
        ge=200_000_000,
        description="Memory for one run, such as `8GB`. Default: a quarter of RAM, at most 3 GB.",
    )
    threads: PositiveInt = Field(
        default_factory=_default_threads, description="Threads for one run. Default: all cores."
    )
    scan_batch_files: PositiveInt = Field(64, description="Snapshot files in one step of the scan.")
    s3_anonymous: bool | None = Field(
        None, description="Read S3 unsigned. Default: yes, unless AWS credentials are configured."
    )
    celery_broker: str | None = Field(
        None, repr=False, description="A Redis URL. With it, Dagster's runs go to Celery workers."
    )

    celery_redeliver_seconds: PositiveInt = Field(
        3600, description="How long a lost worker's step waits before another worker takes it."
    )

    observatory: bool = Field(False, description="Also build the observatory's assets.")
    crossref: str | None = Field(None, description="Crossref works: a file or a folder.")
    unpaywall: str | None = Field(None, description="Unpaywall records: a file or a folder.")
    opencitations: str | None = Field(None, description="OpenCitations CSV: a file or a folder.")
    crossref_events: str | None = Field(None, description="Saved Crossref events.")
    ror: str | None = Field(None, description="The ROR dump: its zip, or JSON.")
    groups: LocalPath | None = Field(None, description="A CSV of groups of ROR ids.")

    report_language: Literal["en", "pt", "es"] = Field("en", description="The report's language.")
    search_url: str | None = Field(
        None, repr=False, description="The OpenSearch or Elasticsearch server to publish to."
    )
    search_ca_file: LocalPath | None = Field(
        None, description="The certificate authority to verify that server with."
    )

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


def load_settings(**given: Any) -> Settings:
    """The environment's settings under the `given` ones; None means "not given"."""
    try:
        return Settings(**{name: value for name, value in given.items() if value is not None})
    except ValidationError as error:
        problem = error.errors()[0]
        name = f"OCA_{problem['loc'][0]}".upper() if problem["loc"] else "settings"
        raise OcaError(f"{name}: {problem['msg'].removeprefix('Value error, ')}") from None
