"""Counting collaborations, against a plain count."""

import random
from collections import Counter

import pyarrow.parquet as pq
import pytest

from oca_assets.observatory import collaborations
from oca_assets.observatory.entities import Entities
from oca_assets.schema.observatory import ENTITY_COLLABORATIONS, ENTITY_KEYS, OUTPUT_ENTITIES
from oca_assets.storage.home import Home
from oca_assets.storage.partitions import Partition
from oca_assets.storage.writer import Writer

KINDS = {"author": 90, "institution": 12, "country": 3, "language": 1}
# I0 and I1 are each other's ancestors, as a faulty registry can have it.
ANCESTORS = {"institution0": ["institution1"], "institution1": ["institution0", "institution2"]}


def name_of(entity_id):
    return None if entity_id.endswith("7") else f"Ñame {entity_id[-1]}"


def random_outputs(count):
    rng = random.Random(1)
    return [
        (
            rng.choice([2020, 2021]),
            {(kind, f"{kind}{rng.randrange(n)}") for kind, n in KINDS.items() for _ in range(3)},
        )
        for _ in range(count)
    ]


def pairs_of(db, outputs):
    rows = [
        {
            "output_number": 2**40 + n,
            "publication_year": year,
            "entity_type": kind,
            "entity_id": id,
            "entity_name": name_of(id),
            "is_inherited": 0,
        }
        for n, (year, own) in enumerate(outputs)
        for kind, id in own
    ]
    numbered = "* REPLACE (entity_number(entity_type, entity_id) AS entity_number)"
    members = db.from_records(rows, OUTPUT_ENTITIES.types()).select(numbered)
    keys = db.store(db.from_records(rows, ENTITY_KEYS.types()).select(numbered).distinct())
    organisations = db.from_records(
        (
            {"entity_type": "institution", "entity_id": i, "ancestors": a}
            for i, a in ANCESTORS.items()
        ),
        {"entity_type": "VARCHAR", "entity_id": "VARCHAR", "ancestors": "VARCHAR[]"},
    )
    no_journal = "NULL::TEXT AS journal_id, NULL::TEXT AS journal_title"
    in_none = members.select(f"output_number, publication_year, {no_journal}").distinct()
    entities = Entities(db, in_none, members, keys)
    return collaborations.collaborations(entities, organisations)


@pytest.mark.parametrize(("count", "at_once"), [(200, 7), (200, 400), (200, 100_000), (0, 400)])
def test_the_files_hold_the_plain_count_however_many_pairs_are_made_at_once(
    db, tmp_path, monkeypatch, budget, count, at_once
):
    monkeypatch.setattr(collaborations, "_PAIRS_A_PART", at_once)
    budget(100 * at_once, most_shards=5)
    outputs = random_outputs(count)
    expected = Counter(
        (kind, one, name_of(one), year, partner_kind, other, name_of(other))
        for year, own in outputs
        for kind, one in own
        for partner_kind, other in own
        if partner_kind in ("country", "institution")
        and other not in (one, *ANCESTORS.get(one, ()))
        and one not in ANCESTORS.get(other, ())
    )

    writer = Writer(Home(tmp_path, is_synthetic=False), db, tmp_path)
    years = [Partition("2020"), Partition("2021")]
    stored = writer.write_years(ENTITY_COLLABORATIONS, years, pairs_of(db, outputs), {})

    written = db.parquet(path := tmp_path / stored[0].file.path, tmp_path / stored[1].file.path)
    assert Counter(written.fetchall()) == Counter((*pair, n) for pair, n in expected.items())
    assert dict(zip(written.columns, map(str, written.types), strict=True)) == (
        ENTITY_COLLABORATIONS.types()
    )
    assert pq.read_schema(path).field("partner_id").type == "string"
