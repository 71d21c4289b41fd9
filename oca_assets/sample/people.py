"""A synthetic ORCID file and Funder Registry, for the authors and funders of a written snapshot."""

import json
from itertools import islice
from pathlib import Path

from zlib_ng import gzip_ng

from oca_assets.sample import world
from oca_assets.sample import xml_forms as xml
from oca_assets.sample.world import Json

_WORKS_CLAIMED = 60
_FIRST_FUNDER = 999_000_000
# The country and kind of each of the sample's funders. The second is a part of the first.
_FUNDERS = (
    *(("bra", "gov"), ("bra", "gov"), ("mex", "gov")),
    *(("deu", "pri"), ("chl", "gov"), ("zaf", "pri")),
)


def write_people_and_funders(out: Path) -> None:
    with gzip_ng.open(min(out.glob("openalex/data/jsonl/works/*/part_*.gz"))) as lines:
        works = [json.loads(line) for line in islice(lines, _WORKS_CLAIMED)]
    claims: dict[str, tuple[Json, list[str]]] = {}
    for work in works:
        first = work["authorships"][0]
        claims.setdefault(first["author"]["id"], (first, []))[1].append(work["doi"])
    records = [_person(authorship, dois) for authorship, dois in claims.values()]
    xml.write_orcid_archive(out / "orcid.tar.gz", [*records, (_orcid(99_999), xml.LOCKED_RECORD)])
    (out / "funder_registry.rdf").write_text(xml.funder_registry(_funders()), "utf-8")


def _orcid(number: int) -> str:
    """In a range that ORCID gives to nobody."""
    return f"0000-0000-{number // 10000:04d}-{number % 10000:04d}"


def _person(authorship: Json, dois: list[str]) -> tuple[str, str]:
    number = int(authorship["author"]["display_name"].split()[-1])
    orcid = _orcid(number - 1)
    employments = (
        xml.employment(each["display_name"], each["country_code"], 2015, None, "ROR", each["ror"])
        for each in authorship["institutions"][:1]
    )
    works = map(xml.claimed_work, dois)
    return orcid, xml.orcid_record(orcid, "Synthetic", f"person {number}", works, employments)


def _funders() -> list[str]:
    concepts = [
        xml.funder_concept(
            _FIRST_FUNDER + number,
            world.funder(number)["display_name"],
            *country_and_kind,
            {"skos:broader": [_FIRST_FUNDER]} if number == 1 else None,
        )
        for number, country_and_kind in enumerate(_FUNDERS)
    ]
    renamed = {"svf:renamedAs": [_FIRST_FUNDER + 2]}
    former = xml.funder_concept(_FIRST_FUNDER + 99, "Synthetic Former Fund", "mex", "gov", renamed)
    return [*concepts, former]
