"""The sample snapshot's other folders. They are counted from its works, so the two agree."""

import json
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from zlib_ng import gzip_ng

from oca_assets.sample.world import RELEASE_YEAR, URL, YEARS, Journal, Json

_UPDATED = f"{RELEASE_YEAR}-06-15"
_LEVELS = ("topic", "subfield", "field", "domain")
# The first two presses are its imprints.
_GROUP = {"id": f"{URL}P9899999", "display_name": "Synthetic Publishing Group"}
_IMPRINTS = (f"{URL}P9900000", f"{URL}P9900001")


@dataclass
class _Entity:
    node: Json  # as its works describe it
    works: list[Json] = field(default_factory=list)


def write_entities(root: Path, journals: list[Journal]) -> None:
    """`root` holds the folder of works."""
    works: list[Json] = []
    for path in sorted(root.glob("works/*/*.gz")):
        with gzip_ng.open(path) as lines:
            works += map(json.loads, lines)
    release = json.loads((root / "works/manifest.json").read_text())["date"]
    folders = {
        "authors": _authors(works),
        "sources": _sources(works, journals),
        "institutions": _institutions(works),
        "publishers": _publishers(works),
        "funders": _funders(works),
        "awards": _awards(works),
        **{f"{level}s": _categories(works, level) for level in _LEVELS},
        "keywords": _keywords(works),
    }
    for name, records in folders.items():
        path = root / name / f"updated_date={_UPDATED}/part_0000.gz"
        path.parent.mkdir(parents=True)
        dates = {"created_date": f"{YEARS[0]}-01-01", "updated_date": _UPDATED}
        text = "".join(f"{json.dumps(record | dates)}\n" for record in records)
        path.write_bytes(gzip_ng.compress(text.encode(), 1, mtime=0))
        url = f"s3://synthetic/{path.relative_to(root)}"
        files = [{"url": url, "meta": {"content_length": path.stat().st_size}}]
        (root / name / "manifest.json").write_text(json.dumps({"date": release, "files": files}))


def _entities(works: list[Json], named_by: Callable[[Json], Iterable[Json]]) -> list[_Entity]:
    found: dict[str, _Entity] = {}
    for work in works:
        for key, node in {node["id"]: node for node in named_by(work)}.items():
            found.setdefault(key, _Entity(node)).works.append(work)
    return [found[key] for key in sorted(found)]


def _short(node: Json) -> Json:
    return {"id": node["id"], "display_name": node["display_name"]}


def _counts(works: list[Json]) -> Json:
    return {"works_count": len(works), "cited_by_count": sum(w["cited_by_count"] for w in works)}


def _open_works(works: list[Json]) -> Json:
    return {"oa_works_count": sum(work["open_access"]["is_oa"] for work in works)}


def _by_year(works: list[Json]) -> dict[int, list[Json]]:
    years = defaultdict(list)
    for work in works:
        years[work["publication_year"]].append(work)
    return dict(sorted(years.items()))


def _record(entity: _Entity, **ids: object) -> Json:
    """What authors, sources, institutions, publishers and funders all have."""
    works = entity.works
    cited = sorted((work["cited_by_count"] for work in works), reverse=True)
    recent = [w["cited_by_count"] for w in works if w["publication_year"] >= RELEASE_YEAR - 2]
    return (entity.node | _counts(works)) | {
        "ids": {"openalex": entity.node["id"], **ids},
        "summary_stats": {
            "2yr_mean_citedness": sum(recent) / len(recent) if recent else 0,
            "h_index": sum(count >= rank for rank, count in enumerate(cited, 1)),
            "i10_index": sum(count >= 10 for count in cited),
        },
        "counts_by_year": [
            {"year": year} | _counts(own) | _open_works(own)
            for year, own in _by_year(works).items()
        ],
    }


def _topic(work: Json) -> list[Json]:
    topic = work["primary_topic"]
    return [_short(topic) | {level: topic[level] for level in _LEVELS[1:]}] if topic else []


def _topics(works: list[Json]) -> Json:
    largest = sorted(_entities(works, _topic), key=lambda topic: -len(topic.works))[:5]
    return {"topics": [topic.node | {"count": len(topic.works)} for topic in largest]}


def _authors(works: list[Json]) -> Iterator[Json]:
    for author in _entities(works, lambda work: (each["author"] for each in work["authorships"])):
        yield _author(author)


def _author(author: _Entity) -> Json:
    def own_institutions(work: Json) -> list[Json]:
        own = [each for each in work["authorships"] if each["author"]["id"] == author.node["id"]]
        return [institution for each in own for institution in each["institutions"]]

    name, latest = (
        author.node["display_name"],
        max(author.works, key=lambda w: w["publication_year"]),
    )
    return (_record(author, orcid=author.node.get("orcid")) | _topics(author.works)) | {
        "full_name": name,
        "raw_author_names": [name],
        "display_name_alternatives": [name],
        "affiliations": [
            {"institution": each.node, "years": list(_by_year(each.works))}
            for each in _entities(author.works, own_institutions)
        ],
        "last_known_institutions": [each.node for each in _entities([latest], own_institutions)],
    }


def _sources(works: list[Json], journals: list[Journal]) -> Iterator[Json]:
    by_id = {journal.source["id"]: journal for journal in journals}
    for source in _entities(works, lambda work: (each["source"] for each in work["locations"])):
        node, years = source.node, list(_by_year(source.works))
        record = _record(source, issn_l=node.get("issn_l"), issn=node.get("issn"))
        record |= _topics(source.works) | _open_works(source.works)
        record |= {"first_publication_year": years[0], "last_publication_year": years[-1]}
        if journal := by_id.get(node["id"]):
            record |= {
                "country_code": journal.country_code,
                "alternate_titles": sorted(
                    {*map(journal.title_in, YEARS)} - {node["display_name"]}
                ),
                "is_in_scielo": journal.collection_in(YEARS[-1]) is not None,
                "host_organization_lineage": [each["id"] for each in _with_parent(node)],
            }
        yield record


def _institutions(works: list[Json]) -> Iterator[Json]:
    found = _entities(works, lambda w: (i for a in w["authorships"] for i in a["institutions"]))
    for institution in found:
        node = institution.node
        associated = [
            other.node | {"relationship": relationship}
            for other in found
            for relationship, upper, lower in (
                ("parent", other.node, node),
                ("child", node, other.node),
            )
            if other is not institution and upper["id"] in lower["lineage"]
        ]
        yield (_record(institution, ror=node["ror"]) | _topics(institution.works)) | {
            "type": "healthcare" if "Hospital" in node["display_name"] else "education",
            "status": "active",
            "geo": {"country_code": node["country_code"]},
            "associated_institutions": associated,
        }


def _with_parent(source: Json) -> list[Json]:
    """A source's publisher, and any above it."""
    press = {"id": source["host_organization"], "display_name": source["host_organization_name"]}
    return [press, _GROUP] if press["id"] in _IMPRINTS else [press]


def _publishers(works: list[Json]) -> Iterator[Json]:
    published = [work for work in works if work["primary_location"]]
    for publisher in _entities(published, lambda w: _with_parent(w["primary_location"]["source"])):
        parents = [_GROUP] if publisher.node["id"] in _IMPRINTS else []
        yield _record(publisher) | {
            "parent_publisher": next(iter(parents), None),
            "hierarchy_level": len(parents),
            "lineage": [each["id"] for each in (publisher.node, *parents)],
        }


def _funders(works: list[Json]) -> Iterator[Json]:
    awards = Counter(award["funder"]["id"] for award in _awards(works))
    for funder in _entities(works, lambda work: work["funders"]):
        yield _record(funder) | {"awards_count": awards[funder.node["id"]]}


def _awards(works: list[Json]) -> Iterator[Json]:
    """Each funder has one for each year."""
    for number, funder in enumerate(_entities(works, lambda work: work["funders"]), 1):
        for year, funded in _by_year(funder.works).items():
            yield {
                "id": f"{URL}G99{number:03d}{year}",
                "display_name": f"Synthetic award {number} of {year}",
                "funder": _short(funder.node),
                "funder_award_id": f"{year}/{number}",
                "amount": 10_000.0 * len(funded),
                "currency": "USD",
                "funding_type": "grant",
                "start_year": year,
                "end_year": year,
                "funded_outputs": [work["id"] for work in funded],
                "funded_outputs_count": len(funded),
            }


def _at(level: str) -> Callable[[Json], list[Json]]:
    return lambda work: [_short(topic.get(level, topic)) for topic in _topic(work)]


def _categories(works: list[Json], level: str) -> Iterator[Json]:
    index = _LEVELS.index(level)
    for category in _entities(works, _at(level)):
        record = (
            category.node | _counts(category.works) | {"ids": {"openalex": category.node["id"]}}
        )
        record |= {above: _at(above)(category.works[0])[0] for above in _LEVELS[index + 1 :]}
        if index:
            below = _LEVELS[index - 1]
            record[f"{below}s"] = [each.node for each in _entities(category.works, _at(below))]
        yield record


def _keywords(works: list[Json]) -> Iterator[Json]:
    """One for each field."""
    for each in _entities(works, _at("field")):
        name = each.node["display_name"]
        slug = name.lower().replace(" ", "-")
        yield {"id": f"{URL}keywords/{slug}", "display_name": name} | _counts(each.works)
