"""`oca-prep extract-oa`."""

from pathlib import Path

from oca_assets.core.progress import log
from oca_assets.core.settings import Settings
from oca_assets.drop_in.year_files import YearFiles
from oca_assets.linking.journals import identified_works, journal_identities
from oca_assets.schema.articles import OPENALEX_WORKS
from oca_assets.schema.sources import OPENALEX_SCAN
from oca_assets.sources.openalex.countable import openalex_works
from oca_assets.sources.openalex.merged_sources import merged_sources
from oca_assets.sources.openalex.scan import Scan
from oca_assets.storage.catalog import CATALOG
from oca_assets.storage.home import Home
from oca_assets.storage.origins import settings_facts
from oca_assets.storage.partitions import WHOLE, periods_of
from oca_assets.storage.warehouse import Staged, open_warehouse

# A home of its own, with the scan. Linking needs the live works of every type and year.
ALL_WORKS = "all_works"


def extract_works(settings: Settings, snapshot: str, out: Path, rows_per_group: int | None) -> None:
    scan = Scan(settings, snapshot, Home((out / ALL_WORKS).resolve(), False).cache(OPENALEX_SCAN))
    files = YearFiles(out, settings, inputs=[str(item.file) for item in scan.snapshot.files])
    home = Home.open_or_create(out / ALL_WORKS)
    with home.lock("run"), open_warehouse(home, settings) as warehouse:
        db, staged = warehouse.db, Staged(OPENALEX_SCAN)
        origin = settings_facts(settings, ()) | scan.facts()
        if not warehouse.is_current(OPENALEX_SCAN, WHOLE, origin):
            warehouse.stage(staged, WHOLE, scan.load(db, warehouse.scratch), origin)
        warehouse.commit(staged)

        live = warehouse.read(OPENALEX_SCAN, [WHOLE])
        record = home.record(OPENALEX_SCAN)
        assert record is not None
        merges = merged_sources(db, (home.cache(OPENALEX_SCAN) / n for n in record.cache_files))
        live = identified_works(db, live, db.store(journal_identities(db, live, merges)))
        periods = periods_of(record.origin | {"windows": settings.windows})
        works = OPENALEX_WORKS.cast(openalex_works(db, live, settings, periods), periods)
        kept = files.write(db, works, record.origin, rows_per_group)
    log.info(f"{record.read:,} records read; {kept:,} journal articles written to {out}")
    if record.rejected:
        log.warning(f"{record.rejected:,} rejected: see rejected_records in {home.path / CATALOG}")
