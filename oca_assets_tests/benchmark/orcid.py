"""ORCID's public data file: the time for a part of it, and what that means for all of it."""

import os
import random
import sys
import time
from pathlib import Path

from oca_assets.core.database import scratch_database
from oca_assets.core.files import Location
from oca_assets.core.settings import load_settings
from oca_assets.sample import xml_forms as xml
from oca_assets.schema.linked import ORCID
from oca_assets.sources.orcid.dump import ORCID_DUMP
from oca_assets_tests.benchmark.measure import report, timed

RECORDS, ALL_RECORDS = 50_000, 26_000_000
ALL_BYTES = 32e9


def _said_of_a_work(rng):
    """As much markup as a real summary has, and text that compresses about as well."""
    source = "".join(xml.text(f"common:{name}", "0000-0000-0000-0000") for name in ("uri", "path"))
    title = xml.text("common:title", rng.randbytes(45).hex())
    return xml.element("common:source", source) * 14 + xml.element("work:title", title)


def _person(rng, number):
    """Most people list nothing and a few list hundreds of works, as in the real file."""
    orcid = f"0000-{number // 10**8:04d}-{number // 10**4 % 10**4:04d}-{number % 10**4:04d}"
    works = [
        xml.claimed_work(
            f"10.5555/{rng.randrange(10**9)}",
            summaries=[_said_of_a_work(rng) for _ in range(rng.choice((1, 1, 2)))],
        )
        for _ in range(min(int(rng.lognormvariate(2.3, 1.4)), 3000) if rng.random() < 0.3 else 0)
    ]
    jobs = [
        xml.employment(f"Employer {n}", "BR", 2000 + n % 25, None, "RINGGOLD", str(n))
        for n in rng.sample(range(100_000), rng.choice((0, 0, 0, 1, 3)))
    ]
    record = xml.orcid_record(orcid, "Author", str(number), works, jobs)
    # A real record has the declarations and the empty sections of everything that it could hold.
    spare = "".join(f' xmlns:n{n}="http://www.orcid.org/ns/unused-{n}"' for n in range(20))
    empty = "".join(f'    <n{n}:section path="/{orcid}/section-{n}"/>\n' for n in range(20)) * 2
    record = record.replace("<record:record", f"<record:record{spare}")
    return orcid, record.replace("</record:record>", f"{empty}</record:record>")


def orcid(work):
    archive = work / f"orcid-{RECORDS}.tar.gz"
    if not archive.exists():
        rng = random.Random(0)
        records = (_person(rng, number) for number in range(RECORDS))
        xml.write_orcid_archive(work / "orcid.part", records).rename(archive)
    env = {"PYTHONPATH": str(Path(__file__).parents[2]), "OCA_MEMORY": "4GB"}
    run = timed(sys.executable, "-m", __name__, archive, env=env)
    seconds, cpu_seconds, reader_seconds = map(float, run.output.split()[-3:])
    minutes, size = ALL_RECORDS / RECORDS / 60, archive.stat().st_size * ALL_RECORDS / RECORDS
    report(
        f"`--orcid` on {RECORDS:,} records",
        f"{seconds:.1f} s, {run.peak_gb:.1f} GB",
        "completes in 4 GB",
        f"26 million would take {seconds * minutes:.0f} min, and be {size / 1e9:.0f} GB against "
        f"the real {ALL_BYTES / 1e9:.0f}; {cpu_seconds * minutes:.0f} min of processor time, "
        f"{reader_seconds * minutes:.0f} of them outside the workers",
    )


if __name__ == "__main__":
    with scratch_database(load_settings()) as (db, scratch):
        ORCID_DUMP.at(Location.parse(sys.argv[1])).try_first_records(db)  # and so start up
        started, before = time.perf_counter(), os.times()
        loaded = ORCID_DUMP.at(Location.parse(sys.argv[1])).load(db, scratch)
        db.write_parquet(ORCID.cast(loaded.rows), scratch / "orcid.parquet")
        used = [now - then for now, then in zip(os.times()[:4], before, strict=False)]
        print(time.perf_counter() - started, sum(used), sum(used[:2]))
