"""A synthetic snapshot, dump and workbook. The same scale gives the same records."""

import json
import random
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import accumulate
from pathlib import Path

import bson
import openpyxl
from zlib_ng import gzip_ng

from oca_assets.sample import world
from oca_assets.sample.articles import draw_article
from oca_assets.sample.entities import write_entities
from oca_assets.sample.people import write_people_and_funders
from oca_assets.sample.references import add_references
from oca_assets.sample.world import RELEASE_YEAR, Journal, Json

_SEED = 2026

# Adds what the pipeline skips, such as an abstract, so that a record costs what a real one does.
Padding = Callable[[random.Random, Json], Json]


@dataclass(frozen=True)
class Scale:
    articles: int
    files: int
    journals: int
    topics: int
    institutions: int
    scielo_every: int  # one journal in so many is in SciELO
    of_release_year: int = 0  # further articles


DEMO = Scale(
    articles=9000,
    files=3,
    journals=30,
    topics=36,
    institutions=30,
    scielo_every=2,
    of_release_year=360,
)


def write_demo(out: Path) -> None:
    journals = write_corpus(out, DEMO)
    add_references(out / "openalex/data/jsonl/works")
    write_entities(out / "openalex/data/jsonl", journals)  # after whatever changes the works
    write_people_and_funders(out)


def write_corpus(
    out: Path, scale: Scale, padding: Padding = lambda _, record: record
) -> list[Journal]:
    rng = random.Random(_SEED)
    topics = world.draw_topics(scale.topics)
    journals = world.draw_journals(rng, scale.journals, topics, scale.scielo_every)
    weights = list(accumulate(journal.size for journal in journals))
    institutions = world.draw_institutions(scale.institutions)
    folder = out / "openalex/data/jsonl/works"
    folder.mkdir(parents=True)

    current = [journal for journal in journals if journal.is_current]
    late = random.Random(_SEED + 1)

    def articles(part: int) -> Iterator[tuple[list[Json], list[Json]]]:
        for number in range(part, scale.articles, scale.files):
            (journal,) = (  # each has a first article, however small it is
                journals[number : number + 1] or rng.choices(journals, cum_weights=weights)
            )
            yield draw_article(rng, number, journal, rng.choice(journal.habits.years), institutions)
        for number in range(part, scale.of_release_year, scale.files):
            (journal,) = late.choices(current, [journal.size for journal in current])
            yield draw_article(late, scale.articles + number, journal, RELEASE_YEAR, institutions)

    entries = []
    with (out / "articles.bson").open("wb") as dump:
        for part in range(scale.files):
            updated = f"{RELEASE_YEAR}-0{6 - part % 6}-15"
            path = folder / f"updated_date={updated}/part_{part // 6:04d}.gz"
            path.parent.mkdir(exist_ok=True)
            with gzip_ng.open(path, "wb", compresslevel=6) as snapshot:
                for works, records in articles(part):
                    for work in works:
                        line = json.dumps(padding(rng, work | {"updated_date": updated}))
                        snapshot.write(f"{line}\n".encode())
                    dump.writelines(bson.encode(padding(rng, record)) for record in records)
            url = f"s3://synthetic/{path.relative_to(folder)}"
            entries.append({"url": url, "meta": {"content_length": path.stat().st_size}})
    manifest = {"date": f"{RELEASE_YEAR}-06-30", "files": entries}
    (folder / "manifest.json").write_text(json.dumps(manifest, indent=1))
    _write_workbook(out / "journals.xlsx", journals)
    return journals


def _write_workbook(path: Path, journals: list[Journal]) -> None:
    workbook = openpyxl.Workbook(write_only=True)
    sheet = workbook.create_sheet("Synthetic journals")
    sheet.append(
        [
            *("OpenAlex ID", "YEAR", "Journal", "Country", "is SciELO"),
            *("SciELO Active and Valid in the Year", "SciELO collection acronym", "is DOAJ"),
        ]
    )
    for journal in journals:
        source = journal.source
        years = [*journal.habits.years, *[RELEASE_YEAR] * journal.is_current]
        for year in years if journal.habits.is_in_workbook else ():
            collection = journal.collection_in(year)
            in_scielo = int(collection is not None)
            second = journal.habits.second_collection if collection else None
            sheet.append(
                [
                    *(source["id"], year, journal.title_in(year), journal.country, in_scielo),
                    *(in_scielo, f"{collection};{second}" if second else collection),
                    int(source["is_in_doaj"]),
                ]
            )
    workbook.save(path)
