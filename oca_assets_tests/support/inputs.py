"""Small inputs, written the way their producers write them."""

import gzip
import json
import random
import zipfile
from datetime import datetime
from pathlib import Path

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq

URL = "https://openalex.org/"
TITLE = "Dengue incidence in coastal towns"


def issn_of(journal):
    return f"0000-{journal:04d}"


def source(number, kind="journal", **more):
    issn = issn_of(number)
    return {
        "id": f"{URL}S{number}",
        "display_name": f"Journal {number}",
        "type": kind,
        "issn_l": issn,
        "issn": [issn],
        "is_oa": False,
        "host_organization_name": f"Press {number}",
    } | more


def topic(number=1, subfield=None, field=1, domain=1, name=None):
    subfield = subfield or number
    return {
        "id": f"{URL}T{number}",
        "display_name": f"Topic {number}",
        "score": 0.9871,
        "subfield": {
            "id": f"{URL}subfields/{subfield}",
            "display_name": name or f"Subfield {subfield}",
        },
        "field": {"id": f"{URL}fields/{field}", "display_name": f"Field {field}"},
        "domain": {"id": f"{URL}domains/{domain}", "display_name": f"Domain {domain}"},
    }


def work(number, year=2020, journal=1, cited=0, by_year=None, doi=None, **more):
    location = {"source": source(journal) if journal else None}
    return {
        "id": f"{URL}W{number}",
        "doi": f"https://doi.org/{doi or f'10.1/w{number}'}",
        "title": f"Work {number}",
        "type": "article",
        "language": "en",
        "publication_year": year,
        "updated_date": "2026-03-01T10:00:00.000Z",
        "primary_topic": topic(),
        "primary_location": location,
        "locations": [location],
        "cited_by_count": cited,
        "counts_by_year": [{"year": y, "cited_by_count": n} for y, n in (by_year or {}).items()],
    } | more


def record(pid, doi=None, titles=None, year=2020, journal=1, collection="scl", **tags):
    article = {
        "v880": [{"_": pid}],
        "v12": [
            {"l": "en", "_": t}
            for t in ([f"The study numbered {pid}"] if titles is None else titles)
        ],
        "v71": [{"_": "oa"}],
    }
    if doi:
        article["v237"] = [{"_": doi}]
    article |= {tag: [{"_": v}] if isinstance(v, str) else v for tag, v in tags.items()}
    document = {
        "code": pid,
        "collection": collection,
        "publication_year": str(year),
        "article": article,
    }
    if journal:
        document["title"] = {
            "v100": [{"_": f"Revista {journal}"}],
            "v400": [{"_": issn_of(journal)}],
        }
    return document


def lines(records):
    return b"".join(r if isinstance(r, bytes) else json.dumps(r).encode() + b"\n" for r in records)


def write(path, content):
    """Records as JSON Lines, or text or bytes as they are; gzipped if the name says so."""
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    data = content.encode() if isinstance(content, str) else content
    data = data if isinstance(data, bytes) else lines(data)
    path.write_bytes(gzip.compress(data, 1) if path.suffix == ".gz" else data)
    return path


def write_zip(path, members):
    with zipfile.ZipFile(write(path, b""), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return Path(path)


def write_manifest(folder, date="2026-06-30"):
    """In today's form, or with `date=None` in the old one."""
    items = [
        {
            "url": f"s3://openalex/any/{p.parent.name}/{p.name}",
            "meta": {"content_length": p.stat().st_size},
        }
        for p in sorted(Path(folder).glob("updated_date=*/*"))
    ]
    if date:
        return write(f"{folder}/manifest.json", json.dumps({"date": date, "files": items}))
    return write(f"{folder}/manifest", json.dumps({"entries": items}))


def write_snapshot(root, *parts, date="2026-06-30"):
    folder = Path(root, "data/jsonl/works")
    for number, works in enumerate(parts):
        write(folder / f"updated_date=2026-03-01/part_{number:04d}.gz", works)
    write_manifest(folder, date)
    return str(root)


def write_workbook(path, *sheets):
    workbook = openpyxl.Workbook()
    workbook.remove(workbook.active)
    for number, rows in enumerate(sheets, 1):
        sheet = workbook.create_sheet(f"Sheet{number}")
        for row in rows:
            sheet.append(row)
        for cell in (cell for row in sheet.rows for cell in row if cell.data_type == "f"):
            cell.data_type = "s"  # typed as text, not as a formula
    workbook.save(path)
    return Path(path)


def small_world(folder=".", citations=1, date="2026-06-30"):
    """Two journals over 2019 to 2021, with an article whose versions cross years.

    Returns the snapshot and the dump.
    """
    works = [
        work(
            n,
            2019 + n % 3,
            1 + n % 2,
            citations * n,
            {2022: citations * n},
            primary_topic=topic(1 + n % 4, field=1 + n % 4 // 3),
        )
        for n in range(1, 61)
    ]
    dump = [
        record("A", "10.1/w4", v337=[{"l": "pt", "d": "10.1/w8"}]),
        record("A", "10.1/w4", collection="spa"),
        record("B", "10.1/w10", year=2018),
        record("C"),
        record("D", "10.1/w16"),
    ]
    snapshot = write_snapshot(Path(folder, "openalex"), works[:30], works[30:], date=date)
    return snapshot, str(write(Path(folder, "articles.jsonl"), dump))


def write_parquet(path, works):
    """With the types of OpenAlex's own Parquet: a 32-bit score, timestamps and a map."""
    dated = [w | {"updated_date": datetime.fromisoformat(w["updated_date"])} for w in works]
    table = pa.Table.from_pylist(dated)
    fields = [
        f.with_type(pa.float32()) if f.name == "score" else f for f in table["primary_topic"].type
    ]
    position = table.schema.get_field_index("primary_topic")
    table = table.set_column(
        position, "primary_topic", table["primary_topic"].cast(pa.struct(fields))
    )
    ids = pa.array([[("openalex", w["id"])] for w in works], pa.map_(pa.string(), pa.string()))
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    pq.write_table(table.append_column("ids", ids), path, row_group_size=2)


def cohort(*journals):
    """The citations of each journal's works."""
    cited = [(journal, n) for journal, counts in enumerate(journals, 1) for n in counts]
    return [work(number, journal=journal, cited=n) for number, (journal, n) in enumerate(cited)]


def random_works(seed, count=400):
    rng = random.Random(seed)
    works = []
    for number in range(count):
        rate, kind = rng.choice([0, 0.4, 1, 9]), int(rng.random() ** 3 * 12) + 1
        by_year = {
            year: int(rng.expovariate(1) * rate) for year in rng.sample(range(2018, 2027), 4)
        }
        category = (
            topic(kind, kind % 5 + 1, kind % 3 + 1, kind % 2 + 1) if rng.random() < 0.95 else None
        )
        cited = sum(by_year.values()) + rng.randrange(2)
        journal = int(rng.random() ** 2 * 7) + 1
        works.append(
            work(number, rng.choice([2020, 2025]), journal, cited, by_year, primary_topic=category)
        )
    return works
