"""The baselines file: rows of `cohort_baselines`, with a label that says how they were counted."""

import base64
from collections.abc import Iterator, Mapping, Sequence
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
from oca_assets.core.files import Location, single_file
from oca_assets.core.settings import LEVELS, Level, Settings, as_typed
from oca_assets.core.sql import literal
from oca_assets.core.text import short
from oca_assets.schema.indicators import COHORT_BASELINES
from oca_assets.sources.openalex.layout import find_snapshot
from oca_assets.sources.reader import Reader
from oca_assets.storage.checksums import checksum

FILE_NAME = "baselines.parquet"
MOST_DAYS_APART = 92
_LABEL_KEY = "oca_baselines"
# Two small tables travel in the file's footer, so that its rows stay those of `cohort_baselines`.
_TOPICS_KEY, _JOURNAL_SIZES_KEY = "oca_topics", "oca_journal_sizes"
_TOPICS = {"topic_id": "VARCHAR", "subfield_id": "VARCHAR", "field_id": "VARCHAR"}
_JOURNAL_SIZES = {"publication_year": "INTEGER", "journal_id": "VARCHAR", "works_count": "BIGINT"}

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
    has_journal_sizes: bool = False

    @classmethod
    def of(cls, maker: Maker, counted_on: date | None, settings: Settings) -> "Label":
        names = set(_COUNTING if maker == "api" else METHOD_SETTINGS)
        used = settings.model_dump(mode="json", include=names)
        return cls(maker=maker, counted_on=counted_on, settings=used)


def write_baselines(
    rows: Relation,
    label: Label,
    path: Path,
    works: Relation | None = None,
    journal_sizes: Relation | None = None,
) -> None:
    """`rows` has the columns of `cohort_baselines`. Its names and journal sizes may be null.

    `works` are some that were counted, and show which subfield and field each topic belonged to.
    """
    label = label.model_copy(update={"has_journal_sizes": journal_sizes is not None})
    footer = {}
    if works is not None:
        footer[_TOPICS_KEY] = _packed(_topics_of(works))
    if journal_sizes is not None:
        footer[_JOURNAL_SIZES_KEY] = _packed(journal_sizes.select(", ".join(_JOURNAL_SIZES)))
    ordered = COHORT_BASELINES.cast(rows).order(", ".join(COHORT_BASELINES.key)).to_arrow_reader()
    schema = ordered.schema.with_metadata({_LABEL_KEY: label.model_dump_json()})
    # The file travels, so each page has a checksum, which DuckDB's own writer cannot add.
    with pq.ParquetWriter(path, schema, compression="zstd", write_page_checksum=True) as writer:
        for batch in ordered:
            writer.write_batch(batch)
        writer.add_key_value_metadata(footer)


def _topics_of(works: Relation) -> Relation:
    return works.filter("topic_id IS NOT NULL").select(", ".join(_TOPICS)).distinct()


def _packed(rows: Relation) -> bytes:
    packed = pa.BufferOutputStream()
    table = rows.order("ALL").to_arrow_table().combine_chunks()
    pq.write_table(table, packed, compression="zstd", write_page_checksum=True)
    return base64.b64encode(packed.getvalue())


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

    def journal_sizes(self, db: Database) -> Relation:
        """Each journal's works in each year of the release. No rows, if the file lacks them."""
        return self._unpacked(db, _JOURNAL_SIZES_KEY, _JOURNAL_SIZES)

    def _unpacked(self, db: Database, key: str, types: Mapping[str, str]) -> Relation:
        with _reading(self.path) as parquet:
            if (packed := parquet.metadata.metadata.get(key.encode())) is None:
                return db.empty(types)
            source = pa.BufferReader(base64.b64decode(packed))
            return db.store_arrow(pq.ParquetFile(source, page_checksum_verification=True).read())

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
            f"OCA_{name.upper()} is {as_typed(self.label.settings.get(name))} there and "
            f"{as_typed(value)} here"
            for name, value in ours.items()
            if self.label.settings.get(name) != value
        ]
        if differences:
            raise InputError(self.path, f"was made under other settings: {'; '.join(differences)}")

    def refuse_moved_topics(self, db: Database, works: Relation) -> None:
        """When OpenAlex moves a topic, the cohorts above it are made of other works."""
        moved = db.sql(
            """
            SELECT topic_id FROM {{ ours }} AS ours JOIN {{ theirs }} AS theirs USING (topic_id)
            GROUP BY ours.topic_id, ours.subfield_id, ours.field_id
            HAVING bool_and(
                flag(ours.subfield_id <> theirs.subfield_id OR ours.field_id <> theirs.field_id) = 1
            )
            """,
            ours=_topics_of(works),
            theirs=self._unpacked(db, _TOPICS_KEY, _TOPICS),
        )
        if topics := sorted({topic for (topic,) in moved.fetchall()}):
            raise InputError(
                self.path,
                f"has {len(topics):,} of the works' topics, such as {short(topics[0])}, under "
                "another subfield or field than the works do, so its cohorts are not theirs. "
                "OpenAlex moved them in between; use works and baselines from after the move",
            )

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
    except (OSError, ValueError, pa.ArrowException) as error:
        raise InputError(path, f"cannot be read as Parquet ({first_line(error)})") from None


@dataclass(frozen=True)
class BaselinesReader(Reader):
    path: Path
    settings: Settings

    def fingerprint(self) -> str:
        """By content, as the results' id needs."""
        return f"{single_file(self.path).name} {checksum(self.path)}"

    def try_first_records(self, db: Database) -> None:
        file, given = read_baselines(self.path), self.settings
        file.refuse_unless_comparable(given)
        snapshot = find_snapshot(Location.parse(str(given.openalex), given.s3_anonymous))
        if snapshot.release_date:  # without a manifest, only the scan finds the date
            file.refuse_unless_near(snapshot.release_date)
        file.rows(db, given.levels, given.years)


@dataclass(frozen=True)
class LabelReader(Reader):
    """The file's label goes into the origin whole, so that results can say whose it is."""

    path: Path

    def fingerprint(self) -> str:
        return read_baselines(self.path).label.model_dump_json()
