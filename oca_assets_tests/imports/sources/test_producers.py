"""Each producer's own tags, and what must not reach an item."""

from pathlib import Path

import pytest

from oca_assets.imports.sources.exports.read import read_export
from oca_assets.imports.sources.tidy import tidy
from oca_assets.schema.import_records import Record
from oca_assets_tests.imports.sources.test_exports import RIS, in_folder, read

ORCID = "0000-0000-0000-001X"
TITLE = "Seasonal growth of river snails"
HERE, THERE = "Example Univ, Testville", "Other Coll, Sampletown"


def ris(*lines):
    return "\n".join(["TY  - JOUR", f"TI  - {TITLE}", *lines, "ER  - ", ""])


def one(content):
    (record,) = read(content).records
    return record


TWO = ("AU  - Mockford, Bruno", "AU  - Testwood, Ana")
WITH_ADDRESSES = {
    "Embase": ris(
        *TWO,
        f"M1  - (Mockford B., b@example.org) {THERE}",
        f"M1  - (Testwood A.) {HERE}",
        f"AD  - B. Mockford, {THERE}",
    ),
    "EBSCO": ris(
        *TWO,
        "N1  - Accession Number: 1; Mockford, Bruno 2; Email Address: b@example.org"
        f" Testwood, Ana 1; Affiliation:  1: {HERE}  2: {THERE}; Source Info: 2023",
        "DP  - EBSCOhost",
    ),
    "PubMed": f"PMID- 1\nTI  - {TITLE}\nFAU - Mockford, Bruno\nAU  - Mockford B\n"
    f"AD  - Other Coll, \n      Sampletown. Electronic address: b@example.org.\n"
    f"FAU - Testwood, Ana\nAU  - Testwood A\nAUID- ORCID: {ORCID}\nAD  - {HERE}.\n",
    "Zoological Record": f"PT J\nTI {TITLE}\nAU Mockford, Bruno (b@example.org)\n   Testwood, Ana\n"
    f"C1 Mockford, Bruno; Other Coll,\n   Sampletown.\n   Testwood, Ana; {HERE}.\n"
    "UT ZOOREC:ZOOR1\nER\nEF\n",
    "Web of Science in Excel": "Author Full Names\tArticle Title\tAddresses\tORCIDs\t"
    "UT (Unique WOS ID)\n"
    f"Mockford, Bruno; Testwood, Ana\t{TITLE}\t[Mockford, Bruno] {THERE}; [Testwood, Ana] {HERE}"
    f"\tTESTWOOD OTRA, ANA/{ORCID}\tWOS:1\n",
    "Web of Science in BibTeX": "@article{ WOS:1,\n"
    f"Author = {{Mockford, Bruno and Testwood, Ana}},\n"
    f"Title = {{{TITLE}}},\n"
    f"Affiliation = {{Mockford, Bruno, {THERE}.\n   Testwood, Ana, {HERE}.}},\n"
    f"ORCID-Numbers = {{Testwood, Ana/{ORCID}}},\nUnique-ID = {{WOS:1}},\n}}\n",
}


@pytest.mark.parametrize("producer", WITH_ADDRESSES)
def test_each_author_has_their_own_address(producer):
    record = one(content := WITH_ADDRESSES[producer])
    assert [(a.name, [p.name for p in a.affiliations], a.orcid) for a in record.authors] == [
        ("Mockford, Bruno", [THERE], None),
        ("Testwood, Ana", [HERE], ORCID if ORCID in content else None),
    ]
    assert (record.title, record.affiliations) == (TITLE, ())


@pytest.mark.parametrize(
    "line",
    [
        "DO  - 10.5555/ex.1     LK  - https://resolver.example.org/link?id=10.5555/other",
        "DO  - doi: 10.5555/EX.1. Epub 2023 Mar 1",
        "DO  - (https://doi.org/10.5555/ex.1?via=x)",
        "DO  - 10.5555/ex.1;10.5555/ex.2",
        "DO  - 10.5555/ex.1,https://example.org",
        "L3  - 10.5555/ex.1",
        "DO  - n/a\nL1  - https://dx.doi.org/10.5555%2Fex.1",
    ],
)
def test_a_doi_ends_where_its_text_does(line):
    assert one(ris(line)).doi == "10.5555/ex.1"


@pytest.mark.parametrize(
    ("content", "names"),
    [
        (ris("AU  - Mockford, Bruno; Testwood, Ana"), ["Mockford, Bruno", "Testwood, Ana"]),
        (ris("AU  - Mockford, B. and Testwood, A."), ["Mockford, B.", "Testwood, A."]),
        (ris("AU  - Mockford B, Testwood AC"), ["Mockford, B", "Testwood, AC"]),
        (ris("AU  - Mockford, B., III"), ["Mockford, B., III"]),
        (ris("AU  - Food and Snail Agency"), ["Food and Snail Agency"]),
        (
            "Item Title,Item DOI,Authors\nT,,Prof. Dr. Bruno McMockXiaoMing LiÁ. Testwood",
            ["Bruno McMock", "XiaoMing Li", "Á. Testwood"],
        ),
    ],
)
def test_a_list_in_one_field_is_parted(content, names):
    assert [author.name for author in one(content).authors] == names


def test_ris_in_any_order_and_with_a_bare_end():
    record = one("TI  - Seasonal growth\nof river snails\nSP  - 1-9\nTY  - JOUR\nKW  - a\nb\nER\n")
    assert (record.title, record.pages, record.keywords) == (TITLE, "1-9", ("a", "b"))


def test_ebscos_second_title_is_not_the_journal():
    record = one(ris("T2  - Caramujos", "JO  - Journal", "DP  - EBSCOhost"))
    assert (record.journal, record.other_titles) == ("Journal", ("Caramujos",))
    record = one(ris("T2  - Journal", "DP  - EBSCOhost"))
    assert (record.journal, record.other_titles) == ("Journal", ())


def test_bibtex_with_latex_macros_and_a_repeated_key():
    entry = r"""@Article{key, author = {M{\"u}ller, Zo\"{e} and {Food and Snail Agency} and others},
        title = "{DNA} of 50% of snails \& slugs", journal = je, year = 2023, month = mar,
        pages = {101--110}, doi = {10.5555/a\_b}}
    """
    first, second = read('% saved\n@string{je = "Journal of Examples"}\n' + entry * 2).records
    assert [author.name for author in first.authors] == ["Müller, Zoë", "Food and Snail Agency"]
    assert (first.title, first.journal) == ("DNA of 50% of snails & slugs", "Journal of Examples")
    assert (first.date, first.pages, first.doi) == ("2023-03", "101-110", "10.5555/a_b")
    assert second == first


def test_pubmeds_original_title_grants_and_retractions():
    record = one(
        "PMID- 7\nTI  - [River snails].\nTT  - Caramujos de rio.\nLID - S1 [pii]\n"
        "LID - 10.5555/ex.1 [doi]\nGR  - R1/AB/A Fund/Land\nPT  - Retracted Publication\n"
    )
    assert (record.key, record.ids, record.doi) == ("pubmed:7", ("pmid:7",), "10.5555/ex.1")
    assert (record.title, record.other_titles) == ("Caramujos de rio.", ("River snails",))
    assert (record.funders, record.is_retracted) == (("A Fund [R1/AB]",), True)


def test_what_is_not_read_or_not_given_is_named_once():
    Path("exports").mkdir()
    for name in "ab":
        Path(f"exports/{name}.csv").write_text(
            f"Title,Journal,Jahr,Empty\n{name},J,2020,\nc,J,2021,\n"
        )
    assert in_folder().warnings == [
        "exports/a.csv: gives no year or authors",
        "exports/a.csv: not read: Jahr",
        "exports/b.csv: gives no year or authors",
    ]


def test_an_export_that_is_gone_or_replaced_is_read_from_its_copy():
    Path("exports").mkdir()
    export = Path("exports/savedrecs.ris")
    export.write_text(RIS)
    in_folder()
    export.write_text(ris())
    Path("exports/stray.pdf").write_bytes(b"%PDF-1.4")
    found = in_folder()
    assert {r.title: r.is_from_copy for r in found.records} == {"A title": True, TITLE: False}
    assert list(found.failures.values()) == ["exports/stray.pdf: is a PDF, and no export"]
    export.write_text(ris() + RIS)
    assert not any(record.is_from_copy for record in in_folder().records)
    assert len(list(Path("copies").glob("[!.]*"))) == 1


@pytest.mark.parametrize(
    "written",
    [
        "Snails grow. [ABSTRACT FROM AUTHOR] Copyright of J is the property of P and so on.",
        "Snails grow. © 2020 Elsevier B.V. All rights reserved.",
        "Snails grow.(C) 2009 Elsevier Ltd.",
        "Snails grow. Crown Copyright (C) 2009 Published by Elsevier.",
        "Snails grow. © The Author(s), under exclusive licence 2025.",
        "Snails grow. Copyright 2012 by the Society.",
        "Snails grow. (PsycInfo Database Record (c) 2020 APA, all rights reserved)",
        "© 2019 Elsevier B.V.Snails grow.",
        "© 2019, The Author(s). Snails grow.",
        "Snails grow (E-mail: a.b@example.org).",
    ],
)
def test_an_abstract_loses_what_is_not_its_own(written):
    assert tidy(Record("ris", "1", abstract=written)).abstract == "Snails grow."


def test_an_abstract_keeps_what_only_looks_like_that():
    own = "Copyright law is old. Matlab© ran on Fe3O4@SiO2.The rest: (a) few. (c) 2000 snails grew."
    assert tidy(Record("ris", "1", abstract=own)).abstract == own


@pytest.mark.parametrize(
    ("note", "others"),
    [
        ("; [河螺的生长]", ("河螺的生长",)),
        (" [Crescimento sazonal de caramujos]", ("Crescimento sazonal de caramujos",)),
        (" [version 2; peer review: 2 approved]", ()),
        (" in [Ru(bpy)3]", ()),
    ],
)
def test_a_translated_title_has_its_own_field(note, others):
    record = tidy(Record("ris", "1", TITLE + note))
    assert (record.title, record.other_titles) == (TITLE if others else TITLE + note, others)


@pytest.mark.parametrize(
    ("title", "kind", "is_retracted"),
    [
        (f"RETRACTED ARTICLE: {TITLE}", None, True),
        (f"{TITLE} (Retracted article. See vol. 3)", None, True),
        (TITLE, "Article; Withdrawn Publication", True),
        ("Retracted papers and who cites them", "Retraction", False),
    ],
)
def test_a_retraction_is_seen_in_the_title_or_the_type(title, kind, is_retracted):
    assert tidy(Record("ris", "1", title, type=kind)).is_retracted == is_retracted


# Records, and how many have a DOI, a year, authors and a journal: counted in the files.
@pytest.mark.parametrize(
    ("name", "counts"),
    {
        "cab_ovid.ris": (4, 3, 4, 4, 4),
        "cochrane.csv": (3,) * 5,
        "covidence.csv": (10,) * 5,
        "ebsco.ris": (9,) * 5,
        "embase.ris": (10,) * 5,
        "eric_ovid.ris": (10, 3, 10, 9, 9),
        "google_scholar.csv": (10, 0, 10, 10, 10),
        "openalex_web.csv": (9,) * 5,
        "pubmed.nbib": (50,) * 5,
        "rayyan.csv": (10,) * 5,
        "rayyan.ris": (10,) * 5,
        "refworks.tsv": (5,) * 5,
        "springer.csv": (18,) * 5,
        "zoological_record.txt": (134, 27, 134, 134, 134),
    }.items(),
)
def test_real_files(real_data, name, counts):
    records = read_export(real_data / "imports/forms" / name).records
    fields = ("key", "doi", "year", "authors", "journal")
    assert tuple(sum(bool(getattr(r, field)) for r in records) for field in fields) == counts
    for junk in ("@example.org", "©", "opyright", "ABSTRACT FROM", "LK  -"):
        assert junk not in repr(records)


def test_web_of_sciences_old_workbook(real_data):
    (record,) = read_export(real_data.parent / "cases/imports/wos-xls/savedrecs.xls").records
    assert (record.key, record.year, record.doi) == ("wos:000000000000001", 2023, "10.5555/ex.1")
