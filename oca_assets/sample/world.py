"""The invented categories, journals, institutions and funders that the sample's works refer to."""

import random
from dataclasses import dataclass
from typing import Any

URL = "https://openalex.org/"
Json = dict[str, Any]

_FIELDS = ("Medicine", "Ecology", "Education", "Economics", "Chemistry", "History")
_DOMAINS = ("Life Sciences", "Social Sciences", "Physical Sciences")
_DOMAIN_OF_FIELD = (0, 0, 1, 1, 2, 1)
_JOURNAL_KINDS = ("Journal", "Review", "Annals", "Bulletin", "Letters")
# A country's code, name and SciELO collection.
_COUNTRIES = (
    ("BR", "Brazil", "scl"),
    ("MX", "Mexico", "mex"),
    ("CL", "Chile", "chl"),
    ("CO", "Colombia", "col"),
    ("ZA", "South Africa", "sza"),
    ("PT", "Portugal", "prt"),
    ("DE", "Germany", None),
    ("JP", "Japan", None),
)


@dataclass(frozen=True)
class Journal:
    source: Json
    country: str
    collection: str | None  # None outside SciELO
    charges_fees: bool
    topics: list[Json]
    size: float
    citation_rate: float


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
        first = number * len(topics) // count
        own = topics[first : first + max(3, len(topics) // 100)]
        in_scielo = number % scielo_every == 0
        _, country, collection = rng.choice(_COUNTRIES[:6] if in_scielo else _COUNTRIES)
        subject = own[0]["field"]["display_name"].removeprefix("Synthetic ")
        issn = f"{number // 1000:04d}-{number % 1000:03d}X"
        is_oa = in_scielo or number % 3 == 0
        source = _node(
            f"S{9_900_000 + number}", f"{rng.choice(_JOURNAL_KINDS)} of {subject} {number + 1}"
        ) | {
            "type": "journal",
            "issn_l": issn,
            "issn": [issn],
            "is_oa": is_oa,
            "is_in_doaj": is_oa,
            "host_organization": f"{URL}P{9_900_000 + number % 5}",
            "host_organization_name": f"Synthetic Press {number % 5 + 1}",
        }
        journals.append(
            Journal(
                source,
                country,
                collection if in_scielo else None,
                charges_fees=not in_scielo or number % 5 == 0,
                topics=own * 4 + rng.sample(topics, 2),
                size=rng.lognormvariate(0, 0.8),
                citation_rate=rng.lognormvariate(0.2, 0.5),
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
    return _node(f"A{9_900_000_000 + number}", f"author {number + 1}") | {"orcid": None}


def funder(number: int) -> Json:
    return _node(f"F{9_900_000 + number}", f"Fund {number + 1}")


def _node(short_id: str, name: str) -> Json:
    return {"id": URL + short_id, "display_name": f"Synthetic {name}"}
