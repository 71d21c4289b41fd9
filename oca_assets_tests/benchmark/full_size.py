"""A corpus whose records cost what real ones do, and the same works as a Parquet snapshot."""

import json
import random
import string

import duckdb
import pyarrow.parquet as pq

from oca_assets.sample.corpus import Scale, write_corpus


def write_full_size_corpus(out, works):
    rng = random.Random(1)
    words = [
        "".join(rng.choices(string.ascii_lowercase, k=rng.randint(2, 11))) for _ in range(3000)
    ]

    def text(count):
        return " ".join(rng.choices(words, k=count))

    def work_padding():
        return {
            "abstract_inverted_index": {
                word: rng.sample(range(250), 2) for word in text(130).split()
            },
            "referenced_works": [f"https://openalex.org/W{rng.getrandbits(31)}" for _ in range(45)],
            "concepts": [
                {
                    "id": f"https://openalex.org/C{rng.getrandbits(24)}",
                    "display_name": text(2),
                    "level": 2,
                    "score": rng.random(),
                }
                for _ in range(42)
            ],
        }

    def record_padding():
        return {"citations": [{f"v{tag}": [{"_": text(9)}] for tag in range(9)} for _ in range(30)]}

    for_works, for_records = (
        [make() for _ in range(300)] for make in (work_padding, record_padding)
    )
    scale = Scale(
        works,
        files=12,
        journals=max(40, works // 200),
        topics=4516,
        institutions=2000,
        scielo_every=20,
    )
    write_corpus(
        out, scale, lambda rng, r: r | rng.choice(for_records if "code" in r else for_works)
    )


def write_parquet_snapshot(snapshot, out):
    connection = duckdb.connect()
    files = sorted(snapshot.rglob("part_*.gz"))
    ((found,),) = connection.execute(
        """SELECT json_group_structure(json_merge_patch(json, ?))
           FROM (FROM read_ndjson_objects(?) LIMIT 2000)""",
        ['{"abstract_inverted_index": "text"}', str(files[0])],
    ).fetchall()
    structure = json.loads(found.replace('"NULL"', '"VARCHAR"').replace('"HUGEINT"', '"BIGINT"'))
    structure["primary_topic"]["score"], structure["updated_date"] = "FLOAT", "TIMESTAMP"
    for file in files:
        path = out / file.parent.name / file.with_suffix(".parquet").name
        path.parent.mkdir(parents=True, exist_ok=True)
        table = connection.sql(
            "SELECT unnest(from_json(json, ?))"
            " FROM read_ndjson_objects(?, hive_partitioning = false)",
            params=[json.dumps(structure), str(file)],
        ).to_arrow_table()
        # The padding repeats, and a dictionary would shrink it to nothing, unlike real abstracts.
        pq.write_table(table, path, compression="snappy", use_dictionary=False)
