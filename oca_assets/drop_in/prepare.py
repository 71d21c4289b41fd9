"""`oca-prep prepare-scielo`."""

from pathlib import Path

from oca_assets.core.database import scratch_database
from oca_assets.core.errors import InputError
from oca_assets.core.progress import log
from oca_assets.core.settings import Settings
from oca_assets.linking.deduplicate import deduplicate
from oca_assets.publishing.files import write_csv
from oca_assets.publishing.recognise import named_files
from oca_assets.schema.articles import SCIELO_MERGED
from oca_assets.sources.articlemeta.records import load_records, open_articlemeta
from oca_assets.sources.corrections import read_corrections

_COMMAND = "oca-prep prepare-scielo"
_MARKS = ("pid_v2", "doi_with_lang", "titles")


def other_years_file(articles: Path) -> Path:
    """An article of another year can still have its lead work in the years being built."""
    return articles.with_name(f"{articles.name}.other-years")


def prepare_articles(settings: Settings, dump: str, out: Path, audit_log: Path | None) -> None:
    rejects_file = out.with_name(f"{out.name}.rejected.csv")
    files = {out: _MARKS, other_years_file(out): _MARKS, rejects_file: ("position", "reason")}
    inputs = [dump, settings.corrections]
    output = named_files(_COMMAND, files, inputs)
    if audit_log and audit_log.resolve() in {path.resolve() for path in files}:
        raise InputError(audit_log, "is the name of another output; choose another")
    audit = audit_log and named_files(_COMMAND, {audit_log: ("other_record", "strategy")}, inputs)
    source = open_articlemeta(dump, settings.s3_anonymous)
    for warning in source.warnings:
        log.warning(warning)
    corrections = read_corrections(settings.corrections)
    with scratch_database(settings) as (db, scratch):
        loaded = load_records(db, source, "once", scratch, scratch, with_editorial=False)
        articles = db.store(
            SCIELO_MERGED.cast(deduplicate(db, loaded.rows, settings.strategies, corrections))
        )
        wanted = f"publication_year BETWEEN {settings.start_year} AND {settings.end_year}"
        with output.writing(replacing=lambda name: name == rejects_file.name) as aside:
            for path, condition in ((out, wanted), (other_years_file(out), f"NOT {wanted}")):
                db.write_jsonl(articles.filter(condition).order("article_id"), aside / path.name)
            if loaded.rejects is not None and (rejected := db.count(loaded.rejects)):
                write_csv(db, loaded.rejects.order("position"), aside / rejects_file.name)
                log.warning(f"{rejected:,} rejected: see {rejects_file}")
            if audit and audit_log:
                joins = articles.select("article_id, unnest(joins, recursive := true)").order("ALL")
                with audit.writing() as beside:
                    db.write_jsonl(joins, beside / audit_log.name)
        written = db.count(articles.filter(wanted))
    log.info(f"{loaded.read:,} records read; {written:,} articles written to {out}")
