"""`oca-prep integrate`."""

from pathlib import Path

from oca_assets.core.database import Database, Relation, scratch_database
from oca_assets.core.errors import InputError
from oca_assets.core.progress import log
from oca_assets.core.settings import Settings
from oca_assets.drop_in.articles_file import read_articles
from oca_assets.drop_in.extract import ALL_WORKS, extracted_works
from oca_assets.drop_in.prepare import other_years_file
from oca_assets.drop_in.rows_file import as_live_works, read_rows
from oca_assets.linking.checks import check_corrections
from oca_assets.linking.journals import identified_works, journal_identities
from oca_assets.linking.links import link_articles
from oca_assets.linking.merging import merged_rows, unmatched_articles
from oca_assets.publishing.recognise import named_files
from oca_assets.schema.articles import ARTICLE_LINKS, MERGED_DATA, OPENALEX_WORKS, UNMATCHED_SCIELO
from oca_assets.schema.columns import Periods
from oca_assets.sources.corrections import read_corrections
from oca_assets.sources.openalex.countable import openalex_works
from oca_assets.sources.openalex.merged_sources import merged_sources

UNMATCHED_FILE = "unmatched_scielo.parquet"


def integrate(settings: Settings, articles_file: Path, works_folder: Path, out: Path) -> None:
    if out.name == UNMATCHED_FILE:
        raise InputError(out, "is the name of the second output; choose another")
    output = named_files(
        "oca-prep integrate",
        {out: ("work_id", "is_merged"), out.with_name(UNMATCHED_FILE): ("scielo_pid_v2",)},
        inputs=[articles_file, other_years_file(articles_file), settings.corrections],
    )
    corrections = read_corrections(settings.corrections)
    with scratch_database(settings) as (db, _):
        scanned, cache, periods = _live_works(
            db, works_folder, settings, outputs=(out, out.with_name(UNMATCHED_FILE))
        )
        articles = read_articles(db, articles_file)
        corrections = corrections.following_merges(db, cache)
        merges = merged_sources(db, cache)
        identities = db.store(journal_identities(db, scanned, merges, corrections.same_journals))
        live = identified_works(db, scanned, identities)
        links = db.store(
            ARTICLE_LINKS.cast(
                link_articles(db, articles, scanned, identities, settings, corrections)
            )
        )
        works = OPENALEX_WORKS.cast(openalex_works(db, live, settings, periods), periods)
        merged = merged_rows(db, works, links, identities, settings.years, periods)
        unmatched = unmatched_articles(db, links, settings.years)
        with output.writing() as aside:
            db.write_parquet(MERGED_DATA.cast(merged, periods), aside / out.name)
            db.write_parquet(UNMATCHED_SCIELO.cast(unmatched), aside / UNMATCHED_FILE)
        if not (applied := check_corrections(db, corrections, links, identities)).passed:
            log.warning(applied.summary)
        total, left_out = db.row(
            "SELECT count(*), count(reason) FROM {{ links }} WHERE scielo_year IN {{ years }}",
            links=links,
            years=settings.years,
        )
        rows = db.count(db.parquet(out))
    log.info(
        f"{rows:,} rows written to {out}; {left_out:,} of {total:,} SciELO articles are unmatched"
    )


def _live_works(
    db: Database, folder: Path, settings: Settings, outputs: tuple[Path, ...]
) -> tuple[Relation, list[Path], Periods]:
    """The live works, the scan's cache files and the periods."""
    if (folder / ALL_WORKS).exists():
        return extracted_works(db, folder, settings)
    own = {path.resolve() for path in outputs}
    files = [path for path in sorted(folder.glob("[!.]*.parquet")) if path.resolve() not in own]
    if not files:
        raise InputError(folder, "holds no Parquet files" if folder.is_dir() else "no such folder")
    log.warning(f"{folder} has no {ALL_WORKS} folder, so only the works in its files can be linked")
    rows, periods = read_rows(db, folder, files, settings)
    return as_live_works(db, rows, periods, settings), [], periods
