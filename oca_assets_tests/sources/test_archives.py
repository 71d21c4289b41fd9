"""The dumps as they are downloaded: tars, zips, and folders that hold other files too."""

import bz2
import gzip
import io
import json
import tarfile

import pytest

from oca_assets.core.errors import InputError
from oca_assets.schema import linked
from oca_assets_tests.sources.test_linked_inputs import load
from oca_assets_tests.support.inputs import lines, write, write_zip
from oca_assets_tests.support.method import unread


def tar_of(members):
    with tarfile.open(fileobj=(data := io.BytesIO()), mode="w") as archive:
        for name, content in members.items():
            item = tarfile.TarInfo(name)
            item.size = len(content)
            archive.addfile(item, io.BytesIO(content))
    return data.getvalue()


def items(*numbers):
    return [{"DOI": f"10.1/{n}", "is-referenced-by-count": n} for n in numbers]


def counts(loaded):
    return sorted(count for (count,) in loaded.rows.select("citations_crossref").fetchall())


PAGES = {f"all/{n}.json": json.dumps({"items": items(n)}, indent=1).encode() for n in (1, 2, 3)}
GZIPPED = {f"./{n}.jsonl.gz": gzip.compress(lines(items(n))) for n in (1, 2, 3)}


@pytest.mark.parametrize(
    ("name", "members"),
    [("all.json.tar.gz", PAGES), ("public.tar", GZIPPED), ("download", PAGES)],
    ids=["tar.gz", "tar of gzips", "no suffix"],
)
def test_crossrefs_tars(db, caplog, name, members):
    others = {"README.txt": b"text", "all/._1.json": b"\0\5", "members.csv": b"a,b\n"}
    loaded = load(db, linked.CROSSREF, write(name, tar_of(others | members)))
    assert (counts(loaded), loaded.read) == ([1, 2, 3], 3)
    assert f"{name}: not read, as it is not in this dump's form: members.csv\n" in caplog.text


# Each member is a header and one block of content, of 512 bytes each.
@pytest.mark.parametrize("size", [1024, 1100, 1560, 3072])
def test_a_tar_cut_anywhere_is_refused(db, size):
    with pytest.raises(InputError, match=r"all\.tar: .*truncated"):
        load(db, linked.CROSSREF, write("all.tar", tar_of(GZIPPED)[:size]))


def test_damage_in_a_tar_is_named(db):
    cut = GZIPPED | {"./2.jsonl.gz": GZIPPED["./2.jsonl.gz"][:-9]}
    with pytest.raises(InputError, match=r"a\.tar: 2\.jsonl\.gz: truncated"):
        load(db, linked.CROSSREF, write("a.tar", tar_of(cut)))
    with pytest.raises(InputError, match="has data after the end"):
        load(db, linked.CROSSREF, write("b.tar", tar_of(PAGES) + tar_of(GZIPPED)))


def test_no_file_of_a_folder_is_skipped_without_a_word(db):
    write("d/0.jsonl.bz2", bz2.compress(lines(items(1))))
    write("d/1.gz", items(2))
    write("d/more.txt", items(3))
    write_zip("d/4.zip", {"4.jsonl": lines(items(4))})
    write("d/table.csv", "DOI\n10.1/5\n")
    loaded = load(db, linked.CROSSREF, "d")
    assert counts(loaded) == [1, 2, 3, 4]
    assert unread(linked.CROSSREF, "d") == ["not read, as it is not in this dump's form: table.csv"]
    write("d/5.7z", b"7z\xbc\xaf\x27\x1c")
    with pytest.raises(InputError, match=r"5\.7z: could hold records"):
        load(db, linked.CROSSREF, "d")


def test_an_unzipped_ror_release_is_read_in_schema_v2(db):
    ror = "https://ror.org/02mgtg880"
    in_v2 = {"id": ror, "names": [{"value": "Name", "types": ["ror_display"]}]}
    write("ror/v1.60-ror-data.json", json.dumps([{"id": ror, "name": "Old schema"}]))
    write("ror/v1.60-ror-data_schema_v2.json", json.dumps([in_v2]))
    write("ror/v1.60-ror-data.csv", "id\n")
    write("ror/v1.60-ror-data_schema_v2.csv", "id\n")
    loaded = load(db, linked.ROR, "ror")
    assert loaded.rows.select("name").fetchall() == [("Name",)]
    assert (loaded.read, loaded.warnings) == (1, [])
