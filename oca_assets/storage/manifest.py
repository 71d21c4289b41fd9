"""The manifest: the list of a home's partitions. Replacing it is what publishes a change."""

import json
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from datetime import date, datetime
from pathlib import PurePosixPath
from typing import Annotated, Self

from pydantic import AfterValidator, BaseModel

from oca_assets.core.files import digest
from oca_assets.schema.sources import REJECTED_RECORDS
from oca_assets.schema.tables import TABLES
from oca_assets.storage.origins import Origin, combined, outdated_facts
from oca_assets.storage.partitions import WHOLE, Partition

FORMAT_VERSION = 3
PREVIOUS, PRESENT = "previous", "present"  # names that no saved edition may have


def _inside_the_home(path: str) -> str:
    if PurePosixPath(path).is_absolute() or ".." in PurePosixPath(path).parts:
        raise ValueError(f"{path} is outside the home")
    return path


HomePath = Annotated[str, AfterValidator(_inside_the_home)]


class File(BaseModel, frozen=True):
    path: HomePath
    checksum: str | None  # None in a home of format 1 that has not been migrated


class Accounts(BaseModel, frozen=True):
    """Where the records of an input went."""

    read: int = 0
    filtered: dict[str, int] = {}
    rejected: int = 0
    warnings: list[str] = []


class Input(BaseModel, frozen=True):
    fact: str
    name: str  # of its file; or how many files, or entries, it has
    digest: str


class Provenance(BaseModel, frozen=True):
    """All that decided some results."""

    id: str
    release_date: date | None
    inputs: list[Input]
    facts: Origin  # their origin, with each input as a digest of its content


class StoredPartition(BaseModel, frozen=True):
    table: HomePath
    key: str
    origin: Origin
    file: File
    rows: int
    rows_before: int | None = None  # of the partition that it replaced
    # The table's settings of the method that were not at their defaults. None up to version 0.2.0.
    chosen: list[str] | None = None
    # The rest is for tables that are read from an input.
    accounts: Accounts = Accounts()
    works_by_year: dict[int, int] = {}  # of the scan; it tells how many years fit in the memory
    # Digests of the input's records: under "", and under each table that reads more of them.
    content: dict[str, str] = {}
    rejects: File | None = None
    cache: list[File] = []
    # Rows that are too many to write twice stay in these cache files. `file` then lists the rows
    # to leave out, as a deletion vector does in Delta Lake.
    row_files: list[File] = []

    @property
    def partition(self) -> Partition:
        return Partition(self.key)

    @property
    def address(self) -> tuple[str, str]:
        return self.table, self.key

    @property
    def links(self) -> dict[str, File]:
        """Its files, by the names that they have under `tables/`."""
        suffix = PurePosixPath(self.file.path).suffix
        links = {f"tables/{self.table}/{self.partition.stem}{suffix}": self.file}
        if self.rejects:
            name = self.table if self.partition == WHOLE else f"{self.table}-{self.partition.stem}"
            links[f"tables/{REJECTED_RECORDS.name}/{name}.parquet"] = self.rejects
        return links

    def name_of(self, file: File) -> str:
        """The path that users know one of its files by."""
        return next((name for name, linked in self.links.items() if linked == file), file.path)

    @property
    def files(self) -> list[File]:
        return [*self.links.values(), *self.cache, *self.row_files]


class Tables:
    """Stored partitions by table, from the one that was published first to the latest."""

    def __init__(self, partitions: Iterable[StoredPartition]) -> None:
        self._by_address: dict[tuple[str, str], StoredPartition] = {}
        for stored in partitions:
            self._by_address.pop(stored.address, None)
            self._by_address[stored.address] = stored

    @property
    def all(self) -> list[StoredPartition]:
        return list(self._by_address.values())

    @property
    def names(self) -> list[str]:
        return sorted({table for table, _ in self._by_address})

    def of(self, table: str) -> list[StoredPartition]:
        return [stored for stored in self.all if stored.table == table]

    def get(self, table: str, partition: Partition = WHOLE) -> StoredPartition | None:
        return self._by_address.get((table, partition.key))

    def latest_facts(self) -> Origin:
        """Each fact as it was last published. Readers take any other value for out of date."""
        return combined(stored.origin for stored in self.all)

    def input_facts(self) -> Origin:
        """The inputs, as they were last read."""
        latest, facts = self.latest_facts(), Origin()
        for table in TABLES:
            names = (*table.inputs, *table.learns)
            if table.is_on_demand:  # the step of another table may have read them since
                facts |= {fact: latest[fact] for fact in names if fact in latest}
            elif stored := self.of(table.name):
                facts |= {fact: stored[-1].origin.get(fact) for fact in names}
        return facts

    def outdated(
        self, wanted: Mapping[str, Iterable[Partition]], current: Origin
    ) -> tuple[dict[str, list[Partition]], set[str]]:
        """Those of `wanted` that are missing or out of date, and why."""
        found: dict[str, list[Partition]] = defaultdict(list)
        facts: set[str] = set()
        for table, partitions in wanted.items():
            for partition in partitions:
                stored = self.get(table, partition)
                if changed := outdated_facts(stored.origin, current) if stored else ["not built"]:
                    found[table].append(partition)
                    facts.update(changed)
        return dict(found), facts

    def current(self) -> "Tables":
        """Without the partitions that are older than the rest."""
        latest = self.latest_facts()
        return Tables(stored for stored in self.all if not outdated_facts(stored.origin, latest))

    def partitions(self) -> dict[str, list[Partition]]:
        return {name: sorted(s.partition for s in self.of(name)) for name in self.names}


class Edition(BaseModel, frozen=True):
    """Results as they were at some time. No file of theirs is removed while this is listed."""

    name: str
    provenance: Provenance
    saved_at: datetime
    years: list[int]
    # Two copies of a manifest of its own, so that this one stays small.
    manifests: list[File]
    lacks: list[str] = []  # the tables that were left out to spare the disk
    # The files that the catalog's views of history read, by table and partition.
    history: dict[str, dict[str, File]] = {}


class Manifest(BaseModel, frozen=True):
    format_version: int = FORMAT_VERSION
    synthetic: bool = False
    published: list[StoredPartition] = []
    # Written and checked, but part of a refresh that has not ended. Only a run sees them.
    pending: list[StoredPartition] = []
    editions: list[Edition] = []  # in the order of their saving

    def edition(self, name: str) -> Edition | None:
        return next((edition for edition in self.editions if edition.name == name), None)

    def with_edition(self, name: str, edition: Edition | None) -> Self:
        others = [each for each in self.editions if each.name != name]
        return self.model_copy(update={"editions": [*others, edition] if edition else others})

    def tables(self, with_pending: bool = False) -> Tables:
        return Tables([*self.published, *(self.pending if with_pending else ())])

    def holding(self, partitions: Sequence[StoredPartition]) -> Self:
        """With these as what a refresh would publish."""
        published = self.tables()
        new = [s for s in partitions if s != published.get(s.table, s.partition)]
        return self.model_copy(update={"pending": _others(self.pending, partitions) + new})

    def publishing(self, partitions: Sequence[StoredPartition]) -> Self:
        # A table that gains or loses its partitioning would otherwise hold its rows twice.
        is_whole = {stored.table: stored.partition == WHOLE for stored in partitions}
        kept = [
            stored
            for stored in _others(self.published, partitions)
            if is_whole.get(stored.table) in (None, stored.partition == WHOLE)
        ]
        pending = _others(self.pending, partitions)
        return self.model_copy(update={"published": [*kept, *partitions], "pending": pending})

    def to_json(self) -> str:
        content = self.model_dump(mode="json")
        return json.dumps(content | {"checksum": digest(json.dumps(content))})

    @classmethod
    def from_json(cls, saved: Mapping[str, object]) -> Self:
        content = {name: value for name, value in saved.items() if name != "checksum"}
        if saved["checksum"] != digest(json.dumps(content)):
            raise ValueError("its checksum is wrong")
        return cls.model_validate(content)


def _others(
    among: Iterable[StoredPartition], partitions: Iterable[StoredPartition]
) -> list[StoredPartition]:
    addresses = {stored.address for stored in partitions}
    return [stored for stored in among if stored.address not in addresses]
