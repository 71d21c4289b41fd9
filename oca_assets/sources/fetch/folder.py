"""The folder that `oca fetch` fills. Its record, `oca-fetch.json`, says what it holds."""

import gzip
import json
import shutil
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import date
from pathlib import Path
from typing import Literal, TypeVar

from filelock import Timeout
from pydantic import BaseModel, ValidationError

from oca_assets.core.atomic import move_into_place, passing_lock
from oca_assets.core.errors import InputError
from oca_assets.core.files import digest
from oca_assets.core.outputs import Output
from oca_assets.sources.fetch.query import Query

T = TypeVar("T")
# Where a filter looks for a work's journal.
Place = Literal["locations", "primary_location"]

RECORD = "oca-fetch.json"
WORKS = "works.jsonl.gz"
ARTICLES = "articles.jsonl.gz"
_UNDER_WAY = ".oca-fetch"
_OF_FORMAT_1 = (
    "this folder was fetched by an earlier version, which could miss retracted and withdrawn "
    "works, those of a search that timed out, and a university system's parts. Fetch it again "
    "into a new folder"
)


class Plan(BaseModel, frozen=True):
    """A query, resolved to OpenAlex's ids."""

    names: list[str]  # of the journals, institutions or countries, for people
    listings: list[str]  # the filters whose works are fetched
    scielo_issns: list[str] = []  # those under which ArticleMeta has records
    # The journals, or the institutions and countries, of which these listings miss no work.
    whole: list[str]
    # The super systems among those, each with the ids that mark its parts in a lineage.
    super_systems: dict[str, list[str]] = {}
    place: Place = "locations"
    notices: list[str] = []
    openalex_requests: int  # these three are estimates
    articlemeta_requests: int = 0
    articlemeta_records: int = 0


class Record(BaseModel):
    format: Literal[1, 2] = 2
    query: Query
    plan: Plan
    began: date
    hierarchy: str | None = None  # a digest of OpenAlex's topics as they then were; not in format 1
    is_finished: bool = False
    files: list[str] = []  # both are known once it is finished
    counts: dict[str, int] = {}
    years: tuple[int, int] | None = None  # the first and last in which a list has a counted work

    @property
    def warnings(self) -> list[str]:
        return [_OF_FORMAT_1] if self.format == 1 else []


def read_record(folder: Path) -> Record | None:
    if not (folder / RECORD).is_file():
        return None
    try:
        return Record.model_validate_json((folder / RECORD).read_bytes())
    except ValidationError:
        raise InputError(
            folder / RECORD, "is damaged, or of another version; fetch into a new folder"
        ) from None


def finished_fetch(folder: str | Path) -> Record | None:
    """None for anything that is not a fetched folder, and an error for an unfinished one."""
    record = read_record(Path(folder).expanduser())
    if record and not record.is_finished:
        raise InputError(
            folder, f"is an unfinished fetch; repeat `oca fetch` to finish it ({record.query})"
        )
    return record


def refuse_strangers(folder: Path) -> None:
    """For a folder that has no record yet. Hidden files, such as `.env`, do no harm."""
    if folder.exists() and not folder.is_dir():
        raise InputError(folder, "is a file, not a folder")
    if taken := sorted(folder.glob("[!.]*")):
        raise InputError(folder, f"already holds {taken[0].name}; choose a new or empty folder")


class Replies:
    """What a service has answered, kept until the fetch is finished so that it can resume."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def kept(self, key: object, ask: Callable[[], T]) -> T:
        """`ask` gives what JSON can hold. It is called only if `key` has no answer yet."""
        path = self._path(key)
        # A file that a kill cut short fails gzip's checksum, and is asked for again.
        with suppress(FileNotFoundError, EOFError, ValueError, gzip.BadGzipFile, zlib.error):
            earlier: T = json.loads(gzip.decompress(path.read_bytes()))
            return earlier
        answer = ask()
        self._folder.mkdir(exist_ok=True)
        path.write_bytes(gzip.compress(json.dumps(answer).encode(), 1))
        return answer

    def forget(self, key: object) -> None:
        self._path(key).unlink(missing_ok=True)

    def forget_all(self) -> None:
        shutil.rmtree(self._folder, ignore_errors=True)

    def _path(self, key: object) -> Path:
        return self._folder / f"{digest(key)}.json.gz"


@contextmanager
def fetching_into(folder: Path, record: Record) -> Iterator[tuple[Replies, Path]]:
    """The saved replies, and a place to write in. At the end, its files become the folder's."""
    under_way = folder / _UNDER_WAY
    under_way.mkdir(parents=True, exist_ok=True)
    replies = Replies(under_way / "replies")

    def save_record() -> None:
        (under_way / RECORD).write_text(record.model_dump_json(indent=2), "utf-8")
        move_into_place(under_way / RECORD, folder / RECORD)

    try:
        with passing_lock(under_way / "lock", timeout=0):
            # Another fetch may have taken the folder while this one made its plan.
            refuse_other_query(folder, earlier := read_record(folder), record.query)
            if earlier != record:  # the fetch begins, or begins anew
                replies.forget_all()
                save_record()
            with Output(folder, "oca fetch").writing(replacing=lambda name: True) as aside:
                yield replies, aside
                record.files = sorted(path.name for path in aside.iterdir())
            record.is_finished = True
            save_record()
            shutil.rmtree(under_way)
    except Timeout:
        raise InputError(folder, "another `oca fetch` is writing here") from None


def refuse_other_query(folder: Path, record: Record | None, query: Query) -> None:
    if record and record.query != query:
        raise InputError(folder, f"holds another fetch ({record.query}); choose a new folder")
