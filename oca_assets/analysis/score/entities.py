"""The sets that are an author's, an institution's, a country's or a funder's outputs."""

from collections.abc import Iterator, Mapping, Sequence

from oca_assets.analysis.explain_entity import ENTITY_TABLES
from oca_assets.analysis.find_entity import find_countries, find_organisations
from oca_assets.analysis.matches import Match, the_one
from oca_assets.analysis.years import require_years
from oca_assets.core.database import Relation
from oca_assets.core.errors import InputError, OcaError
from oca_assets.core.sql import literal
from oca_assets.core.text import short, years_text
from oca_assets.publishing.evaluation.period import Period
from oca_assets.schema.observatory import ENTITY_METRICS, OUTPUT_ENTITIES, OUTPUTS
from oca_assets.sources.fetch.query import typed_ids

_NAMED = {"group_number": "INTEGER"} | dict.fromkeys(
    ("input", "group", "entity_type", "entity_id"), "VARCHAR"
)


def entity_lines(period: Period, asked: Mapping[str, Sequence[str]], first: int) -> Relation:
    """`asked` has what was typed for each kind. The sets are numbered from `first`."""
    results = period.results
    results.require(if_current=ENTITY_TABLES)
    if not all(map(results.has, ENTITY_TABLES)):
        cause = "has no authors, institutions, countries or funders"
        raise InputError(results.home, f"{cause}; `oca run --observatory` builds them")
    require_years(results, ENTITY_METRICS, period.years)
    sets = {tuple(ids): (kind, text, name) for kind, text, name, ids in _sets(period, asked)}
    names = [name for _, _, name in sets.values()]
    named = [
        dict(
            zip(
                _NAMED,
                (number, text, name + f" ({short(ids[0])})" * (names.count(name) > 1), kind, id_),
                strict=True,
            )
        )
        for number, (ids, (kind, text, name)) in enumerate(sets.items(), first)
        for id_ in ids
    ]
    return results.db.query(
        "analysis/score/entity_lines.sql",
        named=results.db.from_records(named, _NAMED),
        output_entities=period.rows(OUTPUT_ENTITIES).filter(f"entity_type IN {literal([*asked])}"),
        outputs=period.rows(OUTPUTS),
        excludes_retracted=results.origin["exclude_retracted"],
        counted_types=results.origin["counted_types"],
    )


def _sets(
    period: Period, asked: Mapping[str, Sequence[str]]
) -> Iterator[tuple[str, str, str, list[str]]]:
    """Only an entity that has figures is known to be whole."""
    for kind, typed in asked.items():
        metrics = period.rows(ENTITY_METRICS).filter(f"entity_type = {literal(kind)}")
        for text in typed:
            if kind == "author":
                (orcid,) = typed_ids("orcid", [text])
                own = metrics.filter(f"orcid_url(orcid) = orcid_url({literal(orcid)})")
            else:
                own = metrics.filter(f"entity_id = {literal(_match(period, kind, text).id)}")
            ((name, ids),) = own.aggregate(
                "arg_max(entity_name, (publication_year, entity_id)), as_set(list(entity_id))"
            ).fetchall()
            if not ids:
                fetched = period.results.origin.get("fetched")
                hint = f"; only {fetched} was fetched in whole" if fetched else ""
                raise OcaError(f"{text} has no outputs of {years_text(period.years)} here{hint}")
            yield kind, text, name or text, ids


def _match(period: Period, kind: str, text: str) -> Match:
    results = period.results
    found = (
        find_countries(results.db, text)
        if kind == "country"
        else find_organisations(results, text, "funder" if kind == "funder" else "institution")
    )
    if not found:
        raise OcaError(f"no {kind} here matches {text!r}")
    return the_one([match for match in found if match.is_exact] or found, text)
