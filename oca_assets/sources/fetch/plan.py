"""From a query to what must be fetched, and to what that gives in whole."""

from collections import Counter, defaultdict
from math import ceil

from oca_assets.core.errors import OcaError
from oca_assets.sources.fetch import articlemeta_api, hierarchy
from oca_assets.sources.fetch.articlemeta_api import ArticleMetaApi
from oca_assets.sources.fetch.cohorts import category_filter, in_a_journal
from oca_assets.sources.fetch.folder import Place, Plan
from oca_assets.sources.fetch.institutions import SuperSystems, with_parts
from oca_assets.sources.fetch.openalex_api import PAGE, Entity, Json, OpenAlex, any_of, short_id
from oca_assets.sources.fetch.query import Query
from oca_assets.sources.titles import normal_title

# A guess at the pages of 200 that a cohort's different citation counts fill.
_PAGES_OF_A_COHORT = {"domain": 6, "field": 3, "subfield": 2, "topic": 1}
_BY_PRIMARY_SOURCE = (
    "this server has no filter on a work's locations, so a journal's works and the baselines "
    "miss those whose primary source is not their journal"
)


_WITHOUT_VERSIONS = (
    "SciELO's records are not fetched for a list, so an article has only the citations of the "
    "version that is listed"
)


class _Source(Entity):
    type: str | None


def make_plan(query: Query, openalex: OpenAlex, articlemeta: ArticleMetaApi) -> Plan:
    # Any location, because a work's primary source is often a repository.
    has_locations = openalex.accepts(f"{in_a_journal('locations')},{query.in_years}")
    place: Place = "locations" if has_locations else "primary_location"
    if query.kind == "issn":
        plan = _plan_journals(query, place, openalex, articlemeta)
    elif query.kind == "ror":
        plan = _plan_institutions(query, openalex)
    elif query.kind == "orcid":
        plan = _plan_authors(query, openalex)
    elif query.kind == "dois":
        plan = _plan_list(query)
    else:
        plan = _plan_countries(query, openalex)
    notices = plan.notices if has_locations else [*plan.notices, _BY_PRIMARY_SOURCE]
    requests = plan.openalex_requests + hierarchy.REQUESTS
    return plan.model_copy(
        update={"place": place, "notices": notices, "openalex_requests": requests}
    )


def _plan_journals(
    query: Query, place: Place, openalex: OpenAlex, articlemeta: ArticleMetaApi
) -> Plan:
    journals: dict[str, list[Json]] = {}
    notices = []
    for issn in query.ids:
        found = _journals_with(issn, openalex)
        journals |= {_name(sources[0]): sources for sources in found}
        if len(found) > 1:
            names = "; ".join(_name(sources[0]) for sources in found)
            notices.append(f"{issn} matches {len(found)} journals, which are all fetched: {names}")

    listings, selections = [], []
    scielo_issns: list[str] = []
    works = records = works_in_years = 0
    for name, sources in journals.items():
        selections.append(f"{place}.source.id:{'|'.join(short_id(s['id']) for s in sources)}")
        in_years = f"{selections[-1]},{query.in_years}"
        works_in_years += (count := openalex.count(in_years))
        if not count:
            notices.append(f"OpenAlex has no work of {name} in these years")
        issns = _issns(sources) if query.with_scielo else []
        in_scielo = {issn: total for issn in issns if (total := articlemeta.count(issn))}
        # An article's versions can be dated any year, and all of them add to its citations.
        listings.append(selections[-1] if in_scielo else in_years)
        works += openalex.count(selections[-1]) if in_scielo else count
        records += max(in_scielo.values(), default=0)
        scielo_issns += in_scielo
        if query.with_scielo and not in_scielo:
            notices.append(f"{name} is not in SciELO, so its language versions are not merged")
    if not works_in_years:
        raise _no_works(query, ", ".join(journals))
    # Each list is counted first, so a list of a hundred DOIs takes two requests.
    lists = 2 * len(listings) + works // PAGE + 2 * ceil(max(works, records) / PAGE) * bool(records)
    return Plan(
        names=list(journals),
        listings=listings,
        scielo_issns=sorted(set(scielo_issns)),
        whole=sorted(source["id"] for sources in journals.values() for source in sources),
        notices=notices,
        openalex_requests=lists + _cohort_requests(query, selections, openalex),
        articlemeta_requests=ceil(records / articlemeta_api.PAGE) + len(scielo_issns),
        articlemeta_records=records,
    )


def _journals_with(issn: str, openalex: OpenAlex) -> list[list[Json]]:
    """Each journal as its sources: those with one ISSN-L and one title are one journal."""

    def sources_with(issns: str) -> list[Json]:
        params = {"filter": f"issn:{issns}", "select": "id,display_name,type,issn_l,issn"}
        found = openalex.listing("sources", params, _Source)
        return sorted(found, key=lambda source: (len(source["id"]), source["id"]))

    def identity(source: Json) -> object:
        title = normal_title(source.get("display_name") or "")
        return (source["issn_l"], title) if source.get("issn_l") and title else source["id"]

    sources = sources_with(issn)
    if not sources:
        raise OcaError(f"OpenAlex has no journal with the ISSN {issn}")
    journals = [source for source in sources if source.get("type") == "journal"]
    if not journals:
        kind = sources[0].get("type")
        raise OcaError(f"{issn} is {_name(sources[0])}, whose type is {kind} and not journal")
    identities = set(map(identity, journals))
    grouped = defaultdict(list)
    for source in sources_with("|".join(_issns(journals))):
        if source.get("type") == "journal" and identity(source) in identities:
            grouped[identity(source)].append(source)
    return list(grouped.values())


def _plan_institutions(query: Query, openalex: OpenAlex) -> Plan:
    asked = []
    for ror in query.ids:
        if not (found := openalex.record(f"institutions/ror:{ror}", "id,display_name")):
            raise OcaError(f"OpenAlex has no institution with the ROR id {ror}")
        asked.append(found)
    ids = [institution["id"] for institution in asked]
    # An institution has the outputs of its parts, so the parts are fetched in whole too.
    parts, systems = with_parts(openalex, ids)
    ancestors = dict.fromkeys(head for id in ids for head in systems.get(id, [id]))
    selections = [
        f"authorships.institutions.lineage:{some}" for some in any_of(map(short_id, ancestors))
    ]
    names = [_name(each) for each in asked]
    return _plan_by_year(query, openalex, names, selections, _ids_and_rors(parts), systems)


def _plan_authors(query: Query, openalex: OpenAlex) -> Plan:
    for orcid in query.ids:
        if not openalex.count(f"authorships.author.orcid:{orcid}"):
            raise OcaError(f"OpenAlex has no work of an author with the ORCID {orcid}")
    selections = [f"authorships.author.orcid:{some}" for some in any_of(query.ids)]
    # Their works tell which of OpenAlex's authors they are.
    return _plan_by_year(query, openalex, list(query.ids), selections, set(), {})


def _plan_list(query: Query) -> Plan:
    work_ids = [each for each in query.ids if each.startswith("W")]
    # Its cohorts are not known yet. There can be one for each work, and 250 subfields in a year.
    cohorts = min(len(query.ids), 1000) * sum(1 + _PAGES_OF_A_COHORT[each] for each in query.levels)
    return Plan(
        names=["the works of the list"],
        listings=[f"openalex:{some}" for some in any_of(work_ids)],
        whole=[],
        notices=[_WITHOUT_VERSIONS],
        openalex_requests=2 * ceil(len(query.ids) / PAGE) + cohorts,
    )


def _plan_countries(query: Query, openalex: OpenAlex) -> Plan:
    for code in query.ids:
        if not openalex.count(f"authorships.countries:{code}"):
            raise OcaError(f"OpenAlex has no work from {code}; give an ISO code, such as GB")
    selections, at_home = [], set()
    for codes in any_of(query.ids):
        selections += [
            f"authorships.countries:{codes}",
            # That filter sees a work's first hundred authors only. This one sees them all.
            f"authorships.institutions.country_code:{codes},authors_count:>{PAGE}",
        ]
        params = {"filter": f"country_code:{codes}", "select": "id"}
        at_home |= {each["id"] for each in openalex.listing("institutions", params)}
    parts, systems = with_parts(openalex, at_home)
    with_parts_abroad = {
        ancestor for part in parts if part["id"] not in at_home for ancestor in part["lineage"]
    }
    whole = {*query.ids, *_ids_and_rors([p for p in parts if p["id"] not in with_parts_abroad])}
    return _plan_by_year(query, openalex, list(query.ids), selections, whole, systems)


def _ids_and_rors(institutions: list[Json]) -> set[str]:
    return {each[key] for each in institutions for key in ("id", "ror") if each.get(key)}


def _plan_by_year(
    query: Query,
    openalex: OpenAlex,
    names: list[str],
    selections: list[str],
    whole: set[str],
    systems: SuperSystems,
) -> Plan:
    """A list for each year, so that one which must be read again is short."""
    listings, requests = [], 0
    for selection in selections:
        years = openalex.groups(f"{selection},{query.in_years}", "publication_year")
        listings += [f"{selection},publication_year:{year}" for year in sorted(years)]
        requests += sum(1 + ceil(count / PAGE) for count in years.values())
    if not listings:
        raise _no_works(query, ", ".join(names))
    requests += _cohort_requests(query, selections, openalex)
    return Plan(
        names=names,
        listings=listings,
        whole=sorted(whole),
        super_systems=systems,
        openalex_requests=requests,
    )


def _cohort_requests(query: Query, selections: list[str], openalex: OpenAlex) -> int:
    requests = 0
    for level in query.levels:
        works: Counter[str] = Counter()
        for selection in selections:
            groups, _ = openalex.some_groups(
                f"{selection},{query.in_years}", category_filter(level)
            )
            works.update(groups)
        cohorts = sum(min(count, len(query.years)) for count in works.values())
        requests += cohorts * (1 + _PAGES_OF_A_COHORT[level])  # its count, and its pages
    return requests


def _issns(sources: list[Json]) -> list[str]:
    listed = ([source.get("issn_l"), *(source.get("issn") or [])] for source in sources)
    return sorted({issn for issns in listed for issn in issns if issn})


def _name(entity: Json) -> str:
    return f"{entity.get('display_name')} ({short_id(entity['id'])})"


def _no_works(query: Query, names: str) -> OcaError:
    return OcaError(f"OpenAlex has no work of {names} from {query.start_year} to {query.end_year}")
