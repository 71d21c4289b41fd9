"""The invented categories, journals, institutions and funders that the sample's works refer to."""

import random
from dataclasses import dataclass
from typing import Any

URL = "https://openalex.org/"
Json = dict[str, Any]
RELEASE_YEAR = 2026
YEARS = range(2018, RELEASE_YEAR)  # the whole ones

_FIELDS = ("Medicine", "Ecology", "Education", "Economics", "Chemistry", "History")
_DOMAINS = ("Life Sciences", "Social Sciences", "Physical Sciences")
_DOMAIN_OF_FIELD = (0, 0, 1, 1, 2, 1)
_JOURNAL_KINDS = ("Journal", "Review", "Annals", "Bulletin", "Letters")
# A country's code, name, SciELO collection and language.
_COUNTRIES = (
    ("BR", "Brazil", "scl", "pt"),
    ("MX", "Mexico", "mex", "es"),
    ("CL", "Chile", "chl", "es"),
    ("CO", "Colombia", "col", "es"),
    ("ZA", "South Africa", "sza", "en"),
    ("PT", "Portugal", "prt", "pt"),
    ("DE", "Germany", None, "en"),
    ("JP", "Japan", None, "en"),
)
_SCIELO_COUNTRIES = (0, 1, 0, 2, 4, 3, 5)  # in turn, with Brazil the largest


@dataclass(frozen=True)
class Habits:
    """How a journal departs from the tidy one, which publishes every year and is well recorded."""

    years: tuple[int, ...] = tuple(YEARS)
    subtitle: str = ""
    is_general: bool = False  # it publishes on every topic
    has_one_article: bool = False
    renamed_in: int = 0  # before it, SciELO and the workbook have another title
    left_scielo_in: int = RELEASE_YEAR + 1
    second_collection: str | None = None
    missing_from_openalex: float = 0.05  # a share of its SciELO articles
    without_doi: float = 0.03  # a share of them too
    needs_doi: bool = False  # OpenAlex has none of those
    retracts_every: int = 400  # one article in so many
    is_in_workbook: bool = True


# By a journal's number in each thirty. In the demo the even ones are in SciELO.
_HABITS = {
    2: Habits(
        is_general=True,
        subtitle=": Proceedings of the Society for Interdisciplinary Teaching, Research and "
        "Outreach in the Natural, Social and Applied Sciences",
    ),
    4: Habits(retracts_every=7),
    6: Habits(years=(2022, 2023, 2024, 2025)),
    7: Habits(years=(2021, 2022, 2023, 2024, 2025)),
    10: Habits(years=(2018, 2019, 2020, 2021)),
    11: Habits(years=(2018, 2019, 2020, 2021, 2022)),
    12: Habits(years=(2018, 2019, 2021, 2022, 2024, 2025)),
    14: Habits(years=(2021,), has_one_article=True),
    15: Habits(is_in_workbook=False),
    16: Habits(renamed_in=2022),
    18: Habits(second_collection="spa"),
    20: Habits(missing_from_openalex=1, is_in_workbook=False),
    22: Habits(without_doi=0.5, needs_doi=True),
    24: Habits(missing_from_openalex=0.3),
    26: Habits(left_scielo_in=2024),
    28: Habits(is_in_workbook=False),
}


@dataclass(frozen=True)
class Journal:
    source: Json
    country_code: str
    country: str
    collection: str | None  # None outside SciELO
    language: str
    charges_fees: bool
    topics: list[Json]
    size: float
    citation_rate: float
    habits: Habits

    @property
    def is_current(self) -> bool:
        """If so, it has some articles of the release's year."""
        return YEARS[-1] in self.habits.years

    def title_in(self, year: int) -> str:
        """As SciELO and the workbook have it. OpenAlex knows only the latest."""
        if year < self.habits.renamed_in:
            return f"Synthetic Cadernos de Ciência {self.source['display_name'].split()[-1]}"
        return str(self.source["display_name"])

    def collection_in(self, year: int) -> str | None:
        return self.collection if year < self.habits.left_scielo_in else None


def draw_topics(count: int) -> list[Json]:
    """Three topics to a subfield, or more where there are many, sorted by field."""
    subfields = min(count // 3, 252)
    fields = min(subfields // 2, 26)
    topics = []
    for number in range(count):
        subfield = number * subfields // count
        field = subfield * fields // subfields
        name = _FIELDS[field % 6] + (f" {field // 6 + 1}" if field >= 6 else "")
        domain = _DOMAIN_OF_FIELD[field % 6]
        topics.append(
            _node(f"T{90000 + number}", f"{name} topic {number + 1}")
            | {
                "score": 0.95,
                "subfield": _node(
                    f"subfields/{9000 + subfield}", f"{name} subfield {subfield + 1}"
                ),
                "field": _node(f"fields/{900 + field}", name),
                "domain": _node(f"domains/{90 + domain}", _DOMAINS[domain]),
            }
        )
    return topics


def draw_journals(
    rng: random.Random, count: int, topics: list[Json], scielo_every: int
) -> list[Journal]:
    journals = []
    for number in range(count):
        habits = _HABITS.get(number % 30, Habits())
        first = number * len(topics) // count
        own = topics[first : first + max(3, len(topics) // 100)]
        in_scielo = number % scielo_every == 0
        turn = _SCIELO_COUNTRIES[number // scielo_every % len(_SCIELO_COUNTRIES)]
        code, country, collection, language = (
            _COUNTRIES[turn] if in_scielo else rng.choice(_COUNTRIES)
        )
        subject = own[0]["field"]["display_name"].removeprefix("Synthetic ")
        title = f"{rng.choice(_JOURNAL_KINDS)} of {subject} {number + 1}{habits.subtitle}"
        # Most have an online ISSN beside the printed one.
        prefixes = (0,) if number % 3 == 0 else (0, 5000)
        issns = [f"{prefix + number // 1000:04d}-{number % 1000:03d}X" for prefix in prefixes]
        is_oa = in_scielo or number % 3 == 0
        source = _node(f"S{9_900_000 + number}", title) | {
            "type": "journal",
            "issn_l": issns[0],
            "issn": issns,
            "is_oa": is_oa,
            "is_in_doaj": is_oa,
            "host_organization": f"{URL}P{9_900_000 + number % 5}",
            "host_organization_name": f"Synthetic Press {number % 5 + 1}",
        }
        yearly = 0 if habits.has_one_article else rng.lognormvariate(0, 0.8)
        journals.append(
            Journal(
                source,
                code,
                country,
                collection if in_scielo else None,
                language if in_scielo else "en",
                charges_fees=not in_scielo or number % 5 == 0,
                topics=topics if habits.is_general else own * 4 + rng.sample(topics, 2),
                size=yearly * len(habits.years),
                citation_rate=rng.lognormvariate(0.2, 0.5),
                habits=habits,
            )
        )
    return journals


def draw_institutions(count: int) -> list[Json]:
    """Every fifth is a hospital of the university before it."""
    institutions: list[Json] = []
    for number in range(count):
        is_hospital = number % 5 == 4
        node = _node(
            f"I{9_900_000 + number}", f"{'Hospital' if is_hospital else 'University'} {number + 1}"
        )
        parent = institutions[-1] if is_hospital else None
        institutions.append(
            node
            | {
                "ror": f"https://ror.org/0syn{number:05d}",
                "country_code": parent["country_code"] if parent else _COUNTRIES[number % 8][0],
                "lineage": [node["id"], *(parent["lineage"] if parent else [])],
            }
        )
    return institutions


def author(number: int) -> Json:
    orcid = f"https://orcid.org/0000-0000-{number // 10000:04d}-{number % 10000:04d}"
    node = _node(f"A{9_900_000_000 + number}", f"author {number + 1}")
    return node | {"orcid": None if number % 3 else orcid}


def funder(number: int) -> Json:
    return _node(f"F{9_900_000 + number}", f"Fund {number + 1}")


def _node(short_id: str, name: str) -> Json:
    return {"id": URL + short_id, "display_name": f"Synthetic {name}"}
