"""Editions: lists of a home's files as they were, which no later run removes."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

from oca_assets.core.atomic import move_into_place
from oca_assets.core.errors import InputError, OcaError
from oca_assets.core.progress import log
from oca_assets.schema.editions import HISTORIES
from oca_assets.schema.indicators import METRICS
from oca_assets.storage.checksums import checksum
from oca_assets.storage.home import STORE, Home
from oca_assets.storage.manifest import PRESENT, PREVIOUS, Edition, File, Manifest, Tables
from oca_assets.storage.origins import differences
from oca_assets.storage.partitions import describe
from oca_assets.storage.provenance import provenance_of

MANIFEST_NAME = re.compile(r"edition\.\w+\.[12]\.json")
_NAME = re.compile(r"\w[\w.-]{0,63}")
_MOST_VERIFIED = 1 << 30  # bytes, which take about a second


def saving(home: Home, manifest: Manifest, name: str, scratch: Path) -> Manifest:
    """With the present results as an edition."""
    if not _NAME.fullmatch(name) or name.lower() in (PREVIOUS, PRESENT):
        raise OcaError(
            f"{name!r} cannot name an edition. Use up to 64 letters, digits, dots and hyphens, "
            f"such as 2026-06; {PREVIOUS} and {PRESENT} are taken"
        )
    tables = manifest.tables()
    current, outdated = (
        tables.current(),
        tables.outdated(tables.partitions(), tables.latest_facts())[0],
    )
    if not current.of(METRICS.name):
        raise InputError(home.path, "has no results that are up to date; `oca run` builds them")
    _verify_quickly(home, current)
    edition = _edition(home, name, current, tables, scratch)
    if earlier := manifest.edition(name):
        if earlier.manifests == edition.manifests:
            return manifest
        cause = f"has an edition {name} already, with the results {earlier.provenance.id}"
        raise InputError(home.path, f"{cause}; choose another name, or remove that one first")
    if outdated:
        log.warning(f"Left out, because they are out of date: {describe(outdated)}")
    return manifest.with_edition(name, edition)


def keeping_previous(home: Home, before: Manifest, after: Manifest, scratch: Path) -> Manifest:
    """If `after` replaces results that were up to date, it keeps them as `previous`."""
    old, new = before.tables().current(), after.tables()
    is_replaced = any(
        differences(stored.origin, now.origin)
        for stored in old.all
        if (now := new.get(stored.table, stored.partition))
    )
    ids = {provenance_of(tables, home.is_synthetic).id for tables in (old, new)}
    if not (is_replaced and old.of(METRICS.name) and len(ids) > 1):
        return after
    # The tables whose rows are in the cache are most of a home, so they stay only if they are
    # shared.
    shared = {file for stored in new.all for file in stored.row_files}
    kept = Tables(
        stored.model_copy(update={"cache": []})
        for stored in old.all
        if shared.issuperset(stored.row_files)
    )
    lacks = sorted(set(old.names) - set(kept.names))
    edition = _edition(home, PREVIOUS, kept, old, scratch).model_copy(update={"lacks": lacks})
    return after.with_edition(PREVIOUS, edition)


def files_of(home: Home, edition: Edition) -> set[Path]:
    partitions = home.manifest_of(edition).published
    files = (*edition.manifests, *(file for stored in partitions for file in stored.files))
    return {home.path / file.path for file in files}


def removable(home: Home, manifest: Manifest, paths: set[Path]) -> set[Path]:
    """Those of `paths` that neither the home nor an edition needs."""
    own = (*manifest.published, *manifest.pending)
    paths = paths - {home.path / file.path for stored in own for file in stored.files}
    for edition in manifest.editions if paths else ():
        try:
            paths -= files_of(home, edition)
        except InputError as error:
            log.warning(f"{error}. Until then no file is removed, since it could be that edition's")
            return set()
    return paths


def costs(home: Home, manifest: Manifest) -> Iterator[tuple[Edition, tuple[int, int] | None]]:
    """Each with the bytes of all its files and of those that only it has; None if it is damaged."""
    files = {}
    for edition in manifest.editions:
        with suppress(InputError):
            files[edition.name] = files_of(home, edition)
    users = Counter(path for own in files.values() for path in own)
    without_editions = manifest.model_copy(update={"editions": []})
    for edition in manifest.editions:
        own = files.get(edition.name, set())
        alone = removable(home, without_editions, {path for path in own if users[path] == 1})
        yield edition, (size_of(own), size_of(alone)) if own else None


def size_of(paths: Iterable[Path]) -> int:
    return sum(path.stat().st_size for path in paths if path.exists())


def _edition(home: Home, name: str, kept: Tables, whole: Tables, scratch: Path) -> Edition:
    in_order = sorted(kept.all, key=lambda stored: stored.address)
    text = Manifest(synthetic=home.is_synthetic, published=in_order).to_json()
    manifests = []
    for copy in (1, 2):
        (aside := scratch / f"edition.{copy}").write_text(text, "utf-8")
        own = checksum(aside)
        manifests.append(File(path=f"{STORE}/edition.{own}.{copy}.json", checksum=own))
        move_into_place(aside, home.path / manifests[-1].path)
    return Edition(
        name=name,
        provenance=provenance_of(whole, home.is_synthetic),
        saved_at=datetime.now(UTC).replace(microsecond=0, tzinfo=None),
        years=sorted({year for s in kept.of(METRICS.name) if (year := s.partition.year)}),
        manifests=manifests,
        history={t.name: {s.key: s.file for s in kept.of(t.name)} for t in HISTORIES},
    )


def _verify_quickly(home: Home, tables: Tables) -> None:
    """Every file must be there. The checksums of the largest are verified when they are read."""
    total = 0
    files = [(size_of([home.path / f.path]), s, f) for s in tables.all for f in s.files]
    for bytes_, stored, file in sorted(files, key=lambda each: each[0]):
        if (total := total + bytes_) > _MOST_VERIFIED:
            break
        home.verified(stored, [file])
