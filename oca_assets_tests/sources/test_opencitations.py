"""OpenCitations' Index, with Meta as the map from OMIDs to DOIs."""

import random
from collections import defaultdict
from pathlib import Path

import pytest

from oca_assets.core.errors import InputError
from oca_assets.core.files import Location
from oca_assets.schema import linked
from oca_assets.sources.linked.dumps import LinkedDump
from oca_assets_tests.support.inputs import write, write_zip


def index(*pairs):
    rows = (f"oci:06{a}-06{b},omid:br/06{a},omid:br/06{b},2020-01,P1Y,no,no\n" for a, b in pairs)
    return "id,citing,cited,creation,timespan,journal_sc,author_sc\n" + "".join(rows)


def meta(dois):
    """The venue's ids, and a title's second line, are not the work's."""
    rows = (
        f'"{" ".join(f"doi:{doi}" for doi in of_work)} openalex:W1 omid:br/06{omid}",'
        '"A ""title"",\nin two lines","Journal [omid:br/06999 doi:10.1/journal]"\n'
        for omid, of_work in dois.items()
    )
    return '"id","title","venue"\n' + "".join(rows)


def load(db, path):
    dump = LinkedDump(linked.OPENCITATIONS, Location.parse(path), Path("cache").absolute())
    loaded = dump.load(db, Path.cwd())
    counts = dict(loaded.rows.select("doi, records_count").fetchall())
    others = sum(loaded.filtered.values()) + db.count(loaded.rejects)
    assert loaded.read == sum(counts.values()) + others
    return counts, loaded


def test_a_dump_with_dois_needs_no_meta(db):
    rows = [
        "oci,citing,cited",
        '1,"10.1/x,y","10.1/a,b"',
        '2,omid:br/1,"omid:br/2 doi:10.1/A,B pmid:3"',
        "3,10.1/z,10.1/c",
        "4,pmid:7,10.1/c",
        "5,10.1/z,junk",
    ]
    counts, loaded = load(db, write("oc.csv", "\r\n".join(rows)))
    assert counts == {"10.1/a,b": 2, "10.1/c": 2}
    assert loaded.rejects.fetchall() == [("oc.csv", 6, "cited is not a DOI or an OMID")]


def test_meta_gives_the_doi_of_each_omid(db):
    write("oc/meta/0.csv", meta({1: ["10.1/A,1"], 2: ["10.1/b"], 3: [], 4: ["10.1/b"]}))
    write("oc/index/0.csv", index((2, 1), (3, 1), (4, 1), (1, 2), (3, 4), (4, 2), (1, 3), (1, 9)))
    counts, loaded = load(db, "oc")
    assert counts == {"10.1/a,1": 2, "10.1/b": 2}
    assert loaded.filtered == {
        "a work in Meta": 4,
        "older copy": 1,  # 2 and 4 are one work
        "cites itself": 1,
        "the cited work has no DOI": 1,
        "the cited OMID is not in Meta": 1,
    }
    assert [warning[:28] for warning in loaded.warnings] == ["1 citations are not counted:"]


def test_a_work_with_two_dois_stands_under_each(db):
    write("oc/meta.csv", meta({1: ["10.1/pt", "10.1/en"], 2: []}))
    write("oc/index.csv", index((2, 1)))
    rows = load(db, "oc")[1].rows.select("doi, records_count, first_doi").fetchall()
    assert sorted(rows) == [("10.1/en", 1, "10.1/en"), ("10.1/pt", 1, "10.1/en")]


def test_the_downloads_are_read_as_they_come(db):
    inner = write_zip(
        "1.zip", {"a.csv": index((2, 1)), "b.csv": "cited,citing\nomid:br/061,10.1/c"}
    )
    write_zip("oc/index.zip", {"1.zip": inner.read_bytes()})
    write_zip("oc/meta_br.zip", {"meta_br.csv": "id,omid\ndoi:10.1/a,omid:br/061 omid:br/065\n"})
    write("oc/more.csv.gz", index((3, 5)))
    assert load(db, "oc")[0] == {"10.1/a": 3}


def test_counts_equal_those_of_sets_of_citing_works(db):
    rng = random.Random(1)
    dois = {n: [f"10.1/{rng.randrange(150)}" for _ in range(rng.randrange(3))] for n in range(99)}
    pairs = [(rng.randrange(99), rng.randrange(99)) for _ in range(900)]
    known = sorted({doi for of_work in dois.values() for doi in of_work})
    by_doi = [(rng.choice(known), rng.choice(known)) for _ in range(300)]
    write("oc/meta.csv", meta(dois))
    write("oc/index.csv", index(*pairs))
    write("oc/older.csv", "citing,cited\n" + "".join(f"{a},{b}\n" for a, b in by_doi))

    work = {id_: frozenset([id_]) for id_ in (*dois, *known)}
    for omid, of_work in dois.items():
        joined = work[omid].union(*(work[doi] for doi in of_work))
        work |= dict.fromkeys(joined, joined)
    citing = defaultdict(set)
    for a, b in pairs + by_doi:
        citing[work[b]] |= {work[a]} - {work[b]}
    assert load(db, "oc")[0] == {doi: len(citing[work[doi]]) for doi in known if citing[work[doi]]}


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ([index((1, 2))], "cited is an OMID with no DOI. Put OpenCitations Meta"),
        ([meta({1: ["10.1/a"]}), index(*((2, n) for n in range(1, 20)))], "in 17 of 19 citations"),
        ([meta({1: ["10.1/a"]})], "holds no citations"),
        (["a,b\n"], "header with citing and cited"),
    ],
    ids=["no Meta", "part of Meta", "no Index", "neither"],
)
def test_what_would_count_too_few_is_refused(db, files, message):
    for number, content in enumerate(files):
        write(f"oc/{number}.csv", content)
    with pytest.raises(InputError, match=message):
        load(db, "oc")
