"""The baselines file: rows of `cohort_baselines`, with a label that says how they were counted."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import Any, Literal

import pyarrow as pa
import pyarrow.parquet as pq
from pydantic import BaseModel, ValidationError

from oca_assets.core.database import Database, Relation
from oca_assets.core.errors import InputError, first_line
from oca_assets.core.settings import Settings
from oca_assets.schema.indicators import COHORT_BASELINES

FILE_NAME = "baselines.parquet"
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

    def rows(self, db: Database) -> Relation:
        with _reading(self.path) as parquet:
            batches = parquet.iter_batches()
            with db.streaming(batches, parquet.schema_arrow) as rows:
                return db.store(COHORT_BASELINES.cast(rows))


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


@contextmanager
def _reading(path: Path) -> Iterator[pq.ParquetFile]:
    if not path.is_file():
        raise InputError(path, "is not a file" if path.exists() else "does not exist")
    try:
        with pq.ParquetFile(path, page_checksum_verification=True) as parquet:
            yield parquet
    except (OSError, pa.ArrowException) as error:
        raise InputError(path, f"cannot be read as Parquet ({first_line(error)})") from None
