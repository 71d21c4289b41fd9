"""`oca-prep extract-oa`."""

from pathlib import Path

from oca_assets.core.atomic import scratch_folder
from oca_assets.core.database import Database, Relation
from oca_assets.core.errors import InputError
from oca_assets.core.progress import log
from oca_assets.core.settings import Settings
from oca_assets.drop_in.year_files import YearFiles
from oca_assets.linking.journals import identified_works, journal_identities
from oca_assets.schema.articles import OPENALEX_WORKS
from oca_assets.schema.columns import Periods
from oca_assets.schema.sources import OPENALEX_SCAN
from oca_assets.sources.openalex.countable import openalex_works
from oca_assets.sources.openalex.merged_sources import merged_sources
from oca_assets.sources.openalex.scan import Scan
from oca_assets.storage.commits import publish
from oca_assets.storage.home import CATALOG, Home
from oca_assets.storage.origins import periods_of
from oca_assets.storage.queries import read
from oca_assets.storage.writer import Writer

# A home of its own, with the scan. Linking needs the live works of every type and year.
ALL_WORKS = "all_works"


def extract_works(settings: Settings, snapshot: str, out: Path, rows_per_group: int | None) -> None:
    cache = Home((out / ALL_WORKS).resolve(), False).cache(OPENALEX_SCAN.name)
    scan = Scan(settings, snapshot, cache)
    files = YearFiles(out, settings, inputs=[str(item.file) for item in scan.snapshot.files])
    home = Home.open_or_create(out / ALL_WORKS)
    with home.lock("run"), scratch_folder(home.path) as scratch:
        db = Database.connect(settings, scratch / "spill")
        with db.connection:
            origin = {"openalex": scan.fingerprint()}
            stored = Writer(home, db, scratch).write_input(
                OPENALEX_SCAN, scan.load(db, scratch), origin
            )
            publish(home, [stored], scratch, is_refresh=True)
            live, cached, periods = extracted_works(db, out, settings)
            live = identified_works(
                db, live, db.store(journal_identities(db, live, merged_sources(db, cached)))
            )
            works = OPENALEX_WORKS.cast(openalex_works(db, live, settings, periods), periods)
            kept = files.write(db, works, stored.origin, rows_per_group)
    for warning in (*scan.snapshot.warnings, *stored.accounts.warnings):
        log.warning(warning)
    log.info(f"{stored.accounts.read:,} records read; {kept:,} journal articles written to {out}")
    if rejected := stored.accounts.rejected:
        log.warning(f"{rejected:,} rejected: see rejected_records in {home.path / CATALOG}")


def extracted_works(
    db: Database, folder: Path, settings: Settings
) -> tuple[Relation, list[Path], Periods]:
    """The live works, the scan's cache files and the periods."""
    home = Home.open(folder / ALL_WORKS)
    stored = home.manifest().tables().get(OPENALEX_SCAN.name)
    if stored is None:
        raise InputError(folder, "holds an unfinished extraction; run extract-oa again")
    for file in home.damaged(stored.files):
        raise InputError(home.path / file.path, "is missing or damaged; run extract-oa again")
    live = read(db, home, [stored])
    if "is_paratext" not in live.columns:  # extracted by an earlier version
        live = live.select("*, false AS is_paratext")
    cache = home.verified(stored, stored.cache)
    return live, cache, periods_of(stored.origin | {"windows": settings.windows})
