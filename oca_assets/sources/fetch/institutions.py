"""An institution's parts.

OpenAlex lists an institution's ancestors in its `lineage`, but leaves out those that it calls super
systems, such as the University of California. Only their own records name their children.
"""

from collections.abc import Iterable

from pydantic import BaseModel

from oca_assets.core.errors import OcaError
from oca_assets.sources.fetch.openalex_api import Entity, Json, OpenAlex, any_of, short_id

# For the id of each super system, the ids of its `heads`.
SuperSystems = dict[str, list[str]]


class _Associated(BaseModel):
    id: str
    relationship: str


class _WithChildren(Entity):
    is_super_system: bool
    associated_institutions: list[_Associated]


class _WithLineage(Entity):
    is_super_system: bool
    lineage: list[str]


def heads(openalex: OpenAlex, institution: str) -> list[str]:
    """The ids of which at least one is in the lineage of each of its parts: its own, and for a
    super system those of its children."""
    found = [institution]
    for id in found:  # which grows by the children of each super system in it
        path = f"institutions/{short_id(id)}"
        if not (
            record := openalex.record(path, ",".join(_WithChildren.model_fields), _WithChildren)
        ):
            raise OcaError(
                f"{short_id(institution)} cannot be fetched with all its parts, because OpenAlex "
                f"has no record of {short_id(id)}. Ask for the parts by their own ids instead"
            )
        if record["is_super_system"]:
            associated = record["associated_institutions"]
            children = {each["id"] for each in associated if each["relationship"] == "child"}
            found += sorted(children - set(found))
    return found


def with_parts(openalex: OpenAlex, ids: Iterable[str]) -> tuple[list[Json], SuperSystems]:
    """The institutions and their parts, with whole lineages, and the super systems among them."""
    found: dict[str, Json] = {}
    systems: SuperSystems = {}
    wanted = set(ids)
    while wanted:
        for some in any_of(map(short_id, sorted(wanted))):
            params = {"filter": f"lineage:{some}", "select": "id,ror,lineage,is_super_system"}
            found |= {it["id"]: it for it in openalex.listing("institutions", params, _WithLineage)}
        new = [id for id, each in found.items() if each["is_super_system"] and id not in systems]
        systems |= {id: heads(openalex, id) for id in new}
        wanted = {head for id in new for head in systems[id]} - found.keys()
    return [_with_whole_lineage(each, systems) for each in found.values()], systems


def with_super_systems(work: Json, systems: SuperSystems) -> Json:
    """A run finds an institution's ancestors in the lineages that the works give it."""
    if not systems:
        return work
    for authorship in filter(None, work.get("authorships") or ()):
        authorship["institutions"] = [
            each and _with_whole_lineage(each, systems)
            for each in authorship.get("institutions") or ()
        ]
    return work


def _with_whole_lineage(institution: Json, systems: SuperSystems) -> Json:
    lineage = institution.get("lineage") or []
    above = [id for id, its in systems.items() if id not in lineage and set(its) & set(lineage)]
    return institution | {"lineage": lineage + above} if above else institution
