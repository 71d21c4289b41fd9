import pytest

from oca_assets.imports.matching.groups import group_records
from oca_assets_tests.imports.matching.records import NOWHERE, TITLE, paper, people

DOI = {"doi": "10.5555/a"}
OTHERS = {"authors": people("Okafor, N.", "Lind, S.")}
EDITORIAL = {"title": "Editorial"}
ONE_PAGE = {"pages": "S12", "issue": "Suppl. 1"}
NO_PAGES = {"pages": None}
TRANSLATION = "Recul des glaciers et débits estivaux dans les Alpes"

# What differs from the usual paper in one record and in the other, and the outcome.
CASES = {
    "an id in another source": ({}, {"ids": ("wos:1",), "title": "Other"} | OTHERS, "same_id"),
    "markup and case": (DOI, DOI | {"title": f"<i>{TITLE.upper()}</i>."}, "doi_and_title"),
    "a collaboration": (DOI, DOI | {"authors": people("ICE Collaboration")}, "doi_and_title"),
    "versions": (
        {"doi": "10.5555/v1", "ids": ("doi:10.5555/all",)},
        {"doi": "10.5555/v2", "ids": ("doi:10.5555/all",)},
        "doi_and_title",
    ),
    "a translation with a DOI": (DOI, DOI | {"title": TRANSLATION}, "doi_and_authors"),
    "a translation": ({}, {"title": TRANSLATION}, "authors_and_pages"),
    "both languages": (
        {"title": TRANSLATION} | NOWHERE,
        {"title": f"{TITLE}; [{TRANSLATION}]"},
        "title_and_authors",
    ),
    "a database's note": ({}, {"title": f"[{TITLE}]. [Review] [45 refs]"}, "title_and_pages"),
    "a slip": (NO_PAGES, {"title": TITLE.replace("summer", "sumer")}, "title_and_authors"),
    "a subtitle": ({}, {"title": f"{TITLE}: a review of forty years"}, "title_and_pages"),
    "abbreviations": (
        NO_PAGES,
        {"journal": "J Alp Hydrol", "authors": people("Mueller A", "Rossi P", "Berg JVD")},
        "title_and_authors",
    ),
    "given names first": (
        NOWHERE,
        {"authors": people("Anna Muller", "Paolo Rossi")},
        "title_and_authors",
    ),
    "early access": ({"year": 2023, "volume": None, "pages": "1-11"}, {}, "title_and_authors"),
    "pages made a date": ({"pages": "01-Oct"}, {"pages": "1-10"}, "title_and_authors"),
    "no authors": (NOWHERE | {"authors": ()}, {}, "title_and_year"),
    "one editorial by DOI": (EDITORIAL | DOI, EDITORIAL | DOI | NOWHERE, "doi_and_generic_title"),
    "one editorial by page": (EDITORIAL, EDITORIAL, "authors_and_pages"),
    "two editorials": (EDITORIAL, EDITORIAL | {"issue": "4", "pages": "1400"}, "apart"),
    "bare editorials": (*[EDITORIAL | NOWHERE | {"authors": ()}] * 2, "apart"),
    "editorials with one DOI": (EDITORIAL | DOI, EDITORIAL | DOI | OTHERS, "apart"),
    "editorials with two DOIs": (EDITORIAL | DOI, EDITORIAL | {"doi": "10.5555/b"}, "apart"),
    "a supplement's DOI": (DOI | ONE_PAGE, DOI | ONE_PAGE | OTHERS | {"title": "Snow"}, "apart"),
    "an abstract and its paper": ({}, ONE_PAGE, "apart"),
    "another journal": ({}, {"journal": "Water", "volume": "7", "pages": "33-40"}, "apart"),
    "reviews of one book": (NO_PAGES, NO_PAGES | OTHERS, "apart"),
    "two parts": (
        NO_PAGES | {"title": f"{TITLE}. Part I"},
        NO_PAGES | {"title": f"{TITLE}. Part II"},
        "apart",
    ),
    "two parts at one page": ({"title": f"{TITLE} I"}, {"title": f"{TITLE} II"}, "doubt"),
    "two parts with one DOI": (
        DOI | {"title": f"{TITLE}: Part A"},
        DOI | {"title": f"{TITLE}: Part B"},
        "doubt",
    ),
    "one part in two spellings": (
        NO_PAGES | {"title": f"{TITLE}: part two"},
        {"title": f"{TITLE}. Part II"},
        "title_and_authors",
    ),
    "a dropped sign": (
        {"title": f"{TITLE} of Ca2+"},
        {"title": f"{TITLE} of Ca2"},
        "title_and_pages",
    ),
    "a column in two issues": ({"pages": "5-6"}, {"pages": "5-6", "issue": "4"}, "doubt"),
    "a slip in the issue": ({}, {"issue": "4"}, "title_and_pages"),
    "a correction": (NOWHERE, {"title": f"Correction to: {TITLE}"}, "apart"),
    "an erratum": (NOWHERE, {"title": f"{TITLE} (vol 12, pg 1260, 2024)"}, "apart"),
    "a short title in Chinese": (
        {"title": f"{TITLE}; [冰川退缩与夏季径流]"} | NOWHERE,
        {"title": "冰川退缩与夏季径流"},
        "title_and_authors",
    ),
    "another title": (
        NOWHERE,
        {"title": TRANSLATION, "other_titles": (TITLE,)},
        "title_and_authors",
    ),
    "a later edition": (NOWHERE, NOWHERE | {"year": 2019}, "apart"),
    "its data": (DOI, NOWHERE | {"doi": "10.5555/b", "type": "dataset"} | OTHERS, "apart"),
    "companions": (ONE_PAGE, ONE_PAGE | {"title": TITLE.replace("summer", "winter")}, "doubt"),
    "opposites": (
        NOWHERE | {"title": "Hypertension after surgery in older adults"},
        NOWHERE | {"title": "Hypotension after surgery in older adults"},
        "doubt",
    ),
    "two DOIs": (DOI, {"doi": "10.5555/b"}, "doubt"),
    "one DOI and two titles": (DOI | ONE_PAGE, DOI | ONE_PAGE | {"title": TRANSLATION}, "doubt"),
    "a thesis": ({"type": "Article"}, NOWHERE | {"type": "doctoral thesis"}, "doubt"),
    "a short title": ({"title": "Ice ages"}, NOWHERE | {"title": "Ice ages"}, "doubt"),
}


@pytest.mark.parametrize("case", CASES)
def test_a_pair(case):
    one, other, expected = CASES[case]
    grouping = group_records([paper("wos:1", **one), paper("scopus:2", **other)], {})
    outcome = [pair.tag for pair in grouping.joins] + ["doubt"] * len(grouping.doubts)
    assert (outcome or ["apart"]) == [expected]


@pytest.mark.parametrize(
    ("one", "other"),
    [
        *((TITLE, f"{TITLE}{end}") for end in (". Teil 2", " (parte II)", ": segunda parte")),
        *((TITLE, f"{start}: {TITLE}") for start in ("Correção", "Fe de erratas", "Data from")),
        (f"{TITLE} XVII", f"{TITLE} XVIII"),
        (f"{TITLE} [I]", f"{TITLE} [II]"),
        (f"{TITLE} in HER2+ tumours", f"{TITLE} in HER2\N{MINUS SIGN} tumours"),
        (f"{TITLE} in C++", f"{TITLE} in C#"),
        (f"{TITLE} of Iran", f"{TITLE} of Iraq"),
        ("Maternal age and the risk of stillbirth", "Paternal age and the risk of stillbirth"),
        (
            "北京市大气污染对儿童呼吸系统健康影响的研究",
            "南京市大气污染对儿童呼吸系统健康影响的研究",
        ),
        *[("Lettre à la rédaction",) * 2, ("Vorwort der Herausgeber",) * 2],
        *[("От главного редактора",) * 2, ("Message from the General Chairs",) * 2],
    ],
)
def test_titles_that_do_not_show_two_works_of_the_same_authors_to_be_one(one, other):
    records = [paper("wos:1", title=one, issue=None, pages=None), paper("scopus:2", title=other)]
    assert not group_records(records, {}).joins


@pytest.mark.parametrize("item", [{"year": 2022}, {"year": 2019, "journal": "Our Working Papers"}])
def test_an_item_of_that_title_and_those_authors_is_always_asked_about(item):
    grouping = group_records([paper("wos:1"), paper("repository:2", **NOWHERE | item)], {})
    assert (len(grouping.joins), len(grouping.doubts)) == (0, 1)
