"""The baselines file: rows of `cohort_baselines`, with a label that says how they were counted."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import Any, Literal

import pyarrow as pa
import pyarrow.parquet as pq
from pydantic import BaseModel, ValidationError

from oca_assets.core.database import Database, Relation
from oca_assets.core.errors import InputError, first_line
from oca_assets.core.settings import LEVELS, Level, Settings
from oca_assets.core.sql import literal
from oca_assets.schema.indicators import COHORT_BASELINES

FILE_NAME = "baselines.parquet"
MOST_DAYS_APART = 92
_LABEL_KEY = "oca_baselines"

# A whole release, OpenAlex's API, or some other set of works, which is not the world's.
Maker = Literal["release", "api", "input"]

# The settings that decide which rows a cohort has. The API merges no versions.
_COUNTING = ("counted_types", "exclude_retracted")
METHOD_SETTINGS = (*_COUNTING, "strategies")


class Label(BaseModel, frozen=True):
    format: Literal[1] = 1
    maker: Maker
    counted_on: date | None  # the release's date, or the day that the API was asked
    settings: dict[str, Any]
    is_synthetic: bool = False

    @classmethod
    def of(cls, maker: Maker, counted_on: date | None, settings: Settings) -> "Label":
        names = set(_COUNTING if maker == "api" else METHOD_SETTINGS)
        used = settings.model_dump(mode="json", include=names)
        return cls(maker=maker, counted_on=counted_on, settings=used)


def write_baselines(rows: Relation, label: Label, path: Path) -> None:
    """`rows` has the columns of `cohort_baselines`. Its names and journal sizes may be null."""
    ordered = COHORT_BASELINES.cast(rows).order(", ".join(COHORT_BASELINES.key)).to_arrow_reader()
    schema = ordered.schema.with_metadata({_LABEL_KEY: label.model_dump_json()})
    # The file travels, so each page has a checksum, which DuckDB's own writer cannot add.
    with pq.ParquetWriter(path, schema, compression="zstd", write_page_checksum=True) as writer:
        for batch in ordered:
            writer.write_batch(batch)


@dataclass(frozen=True)
class BaselinesFile:
    path: Path
    label: Label

    def rows(
        self, db: Database, levels: Sequence[Level] = LEVELS, years: Sequence[int] | None = None
    ) -> Relation:
        wanted = f"category_level IN {literal(levels)}"
        if years is not None:
            wanted += f" AND publication_year IN {literal(years)}"
        with (
            _reading(self.path) as parquet,
            db.streaming(parquet.iter_batches(), parquet.schema_arrow) as rows,
        ):
            return db.store(COHORT_BASELINES.cast(rows).filter(wanted))

    def levels(self) -> tuple[Level, ...]:
        """Those that it has cohorts of."""
        with _reading(self.path) as parquet:
            found = {
                level
                for batch in parquet.iter_batches(columns=["category_level"])
                for level in batch[0].unique().to_pylist()
            }
        return tuple(level for level in LEVELS if level in found)

    def refuse_unless_comparable(self, settings: Settings) -> None:
        """It must hold the world's cohorts, counted as this run counts its own works."""
        if self.label.maker == "input":
            raise InputError(
                self.path,
                "was exported from a subset of OpenAlex, so it holds no world baselines. Use one "
                "from a whole release with its manifest, or from `oca fetch`",
            )
        ours = Label.of(self.label.maker, None, settings).settings
        differences = [
            f"OCA_{name.upper()} is {_as_typed(self.label.settings.get(name))} there and "
            f"{_as_typed(value)} here"
            for name, value in ours.items()
            if self.label.settings.get(name) != value
        ]
        if differences:
            raise InputError(self.path, f"was made under other settings: {'; '.join(differences)}")

    def refuse_unless_near(self, works_date: date | None) -> None:
        """Citations grow, so the works and their baselines must be counted at about one time."""
        ours = self.label.counted_on
        if ours is None or works_date is None:
            undated = "it has" if ours is None else "they have no manifest and"
            raise InputError(
                self.path, f"cannot be shown to be of the same time as the works: {undated} no date"
            )
        if (days := abs((ours - works_date).days)) > MOST_DAYS_APART:
            raise InputError(
                self.path,
                f"is of {ours}, {days} days from the works of {works_date} (by their manifest, "
                f"or else their newest updated_date). It may be at most {MOST_DAYS_APART} days off",
            )


def _as_typed(value: object) -> str:
    return (",".join(value) or "empty") if isinstance(value, list) else str(value).lower()


def read_baselines(path: Path) -> BaselinesFile:
    with _reading(path) as parquet:
        text = (parquet.metadata.metadata or {}).get(_LABEL_KEY.encode())
        has_columns = set(COHORT_BASELINES.types()) <= set(parquet.schema_arrow.names)
    if text is None or not has_columns:
        raise InputError(path, f"is not the {FILE_NAME} that `oca export` or `oca fetch` writes")
    try:
        return BaselinesFile(path, Label.model_validate_json(text))
    except ValidationError:
        raise InputError(path, "has a label that this version cannot read") from None


def with_levels_of_baselines(settings: Settings) -> Settings:
    """Unless levels are asked for, only those are built that the baselines file can score."""
    if settings.baselines and "levels" not in settings.model_fields_set:
        with suppress(InputError):  # a run says what is wrong with the file, and who named it
            if levels := read_baselines(settings.baselines).levels():
                return settings.model_copy(update={"levels": levels})
    return settings


@contextmanager
def _reading(path: Path) -> Iterator[pq.ParquetFile]:
    if not path.is_file():
        raise InputError(path, "is not a file" if path.exists() else "does not exist")
    try:
        with pq.ParquetFile(path, page_checksum_verification=True) as parquet:
            yield parquet
    except (OSError, pa.ArrowException) as error:
        raise InputError(path, f"cannot be read as Parquet ({first_line(error)})") from None
