"""`oca-prep prepare-scielo`."""

from pathlib import Path

from oca_assets.core.database import scratch_database
from oca_assets.core.progress import log
from oca_assets.core.settings import Settings
from oca_assets.linking.deduplicate import deduplicate
from oca_assets.publishing.files import write_csv, writing_into
from oca_assets.schema.articles import SCIELO_MERGED
from oca_assets.sources.articlemeta.records import load_records, open_articlemeta
from oca_assets.sources.corrections import read_corrections


def other_years_file(articles: Path) -> Path:
    """An article of another year can still have its lead work in the years being built."""
    return articles.with_name(f"{articles.name}.other-years")


def prepare_articles(settings: Settings, dump: str, out: Path, audit_log: Path | None) -> None:
    source = open_articlemeta(dump, settings.s3_anonymous)
    corrections = read_corrections(settings.corrections)
    with scratch_database(settings) as (db, scratch), writing_into(out.parent) as aside:
        loaded = load_records(db, source, "once", scratch, scratch)
        articles = db.store(
            SCIELO_MERGED.cast(deduplicate(db, loaded.rows, settings.strategies, corrections))
        )
        wanted = f"publication_year BETWEEN {settings.start_year} AND {settings.end_year}"
        for path, condition in ((out, wanted), (other_years_file(out), f"NOT {wanted}")):
            db.write_jsonl(articles.filter(condition).order("article_id"), aside / path.name)

        rejects_file = out.with_name(f"{out.name}.rejected.csv")
        rejects_file.unlink(missing_ok=True)
        if loaded.rejects is not None and (rejected := db.count(loaded.rejects)):
            write_csv(db, loaded.rejects.order("position"), aside / rejects_file.name)
            log.warning(f"{rejected:,} rejected: see {rejects_file}")
        if audit_log:
            joins = articles.select("article_id, unnest(joins, recursive := true)").order("ALL")
            with writing_into(audit_log.parent) as beside:
                db.write_jsonl(joins, beside / audit_log.name)
        written = db.count(articles.filter(wanted))
    log.info(f"{loaded.read:,} records read; {written:,} articles written to {out}")
