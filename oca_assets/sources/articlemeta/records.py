"""An ArticleMeta source as typed records."""

import functools
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Any, Protocol

import pyarrow as pa
from bson.errors import BSONError

from oca_assets.core.database import Database, Relation
from oca_assets.core.errors import first_line
from oca_assets.core.files import Location, digest
from oca_assets.core.settings import Settings
from oca_assets.sources.accounting import refuse_many_rejects, refuse_no_records, rejects_of
from oca_assets.sources.articlemeta.document import RECORD, BadRecord, extract
from oca_assets.sources.articlemeta.dump import Dump, decode
from oca_assets.sources.reader import Reader
from oca_assets.storage.cache import Cache
from oca_assets.storage.loaded import Loaded

_BATCH_RECORDS = 5000
CACHE_VERSION = "2"  # of `open_articlemeta` and `_batches`


class ArticleMeta(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def warnings(self) -> Sequence[str]: ...

    def fingerprint(self) -> str: ...

    def documents(self) -> Iterator[tuple[int, object]]: ...


def open_articlemeta(source: str, s3_anonymous: bool | None = None) -> ArticleMeta:
    if source.startswith(("mongodb://", "mongodb+srv://")):
        from oca_assets.sources.articlemeta.mongo import Mongo

        return Mongo(source)
    return Dump.find(Location.parse(source, s3_anonymous))


def load_records(
    db: Database,
    source: ArticleMeta,
    fingerprint: str,
    cache: Path,
    scratch: Path,
    with_editorial: bool = True,
) -> Loaded:
    """The parsed records are cached, so a changed setting or correction costs no new parse."""
    cached, key = Cache(cache), f"records-{digest(fingerprint, CACHE_VERSION, with_editorial)}"
    if not cached.is_intact(key):
        aside = scratch / f"{key}.parquet"
        with db.streaming(_batches(source, with_editorial), RECORD) as parsed:
            db.write_parquet(parsed, aside)
        refuse_many_rejects(db, source, db.parquet(aside))
        refuse_no_records(db, source, db.parquet(aside))
        cached.add(key, aside)
    parsed = db.parquet(cached[key])
    rows = db.store(db.query("sources/articlemeta/records.sql", parsed=parsed))
    usable = db.count(parsed.filter("rejection IS NULL"))
    repeats = usable - db.count(rows)
    return Loaded(
        rows,
        read=db.count(parsed),
        filtered={"exact repeat": repeats} if repeats else {},
        rejects=rejects_of(db, source.name, parsed),
        records=parsed.filter("rejection IS NULL").select("* EXCLUDE (position)"),
        cache_files=[cached[key].name],
    )


class ArticleMetaReader(Reader):
    def __init__(self, source: str, settings: Settings, cache: Path) -> None:
        self._source, self._cache = open_articlemeta(source, settings.s3_anonymous), cache
        self._fingerprint = functools.cache(self._source.fingerprint)  # which may read all of it

    @property
    def warnings(self) -> Sequence[str]:
        return self._source.warnings

    def fingerprint(self) -> str:
        return self._fingerprint()

    def try_first_records(self, db: Database) -> None:
        first = islice(self._source.documents(), 100)
        rows = [_row(document) | {"position": position} for position, document in first]
        refuse_no_records(db, self._source, db.store_arrow(pa.Table.from_pylist(rows, RECORD)))

    def load(self, db: Database, scratch: Path) -> Loaded:
        return load_records(db, self._source, self.fingerprint(), self._cache, scratch)


def no_records(db: Database) -> Loaded:
    return Loaded(db.query("sources/articlemeta/records.sql", parsed=parsed_records(db, [])))


def parsed_records(db: Database, cache_files: Sequence[Path]) -> Relation:
    """The usable rows of `RECORD`, from the cache files of `scielo_articles`."""
    parsed = db.parquet(*cache_files) if cache_files else db.store_arrow(RECORD.empty_table())
    return parsed.filter("rejection IS NULL")


def _batches(source: ArticleMeta, with_editorial: bool) -> Iterator[pa.RecordBatch]:
    rows = (
        _row(document, with_editorial) | {"position": position}
        for position, document in source.documents()
    )
    while batch := list(islice(rows, _BATCH_RECORDS)):
        yield pa.RecordBatch.from_pylist(batch, RECORD)


def _row(document: object, with_editorial: bool = False) -> dict[str, Any]:
    try:
        return extract(decode(document), with_editorial)
    except BadRecord as error:
        return {"rejection": str(error)}
    except RecursionError:
        return {"rejection": "nested too deeply"}
    except BSONError as error:
        return {"rejection": f"not valid BSON ({first_line(error)[:200]})"}
    except ValueError as error:
        return {"rejection": f"not valid JSON ({first_line(error)[:200]})"}
