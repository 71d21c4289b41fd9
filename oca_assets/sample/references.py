"""The demo's references: each citation that a work was given comes from a work of that year."""

import json
import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from zlib_ng import gzip_ng

from oca_assets.sample.world import RELEASE_YEAR, URL, Json

# In that year, these journals give each other most of the citations that their recent articles get.
RING = tuple(f"{URL}S{9_900_000 + number}" for number in (5, 15, 25))
RING_YEAR = 2024

_SEED = 14
_DELETED_WORK = f"{URL}W8999999999"  # real lists too cite works that are gone

Versions = list[Json]  # the works of one article


def add_references(folder: Path) -> None:
    """Rewrites the snapshot's folder of works. No count of citations changes."""
    manifest = json.loads((folder / "manifest.json").read_text())
    paths = [folder.joinpath(*entry["url"].split("/")[-2:]) for entry in manifest["files"]]
    parts = [list(map(json.loads, gzip_ng.decompress(p.read_bytes()).splitlines())) for p in paths]
    counts = (entry for works in parts for work in works for entry in work["counts_by_year"])
    most = max(entry["cited_by_count"] for entry in counts if entry["year"] == RELEASE_YEAR)
    parts[0] += [_preprint(number, work) for number, work in enumerate(parts[0][: 2 * most])]
    _draw_references([work for works in parts for work in works])
    for entry, path, works in zip(manifest["files"], paths, parts, strict=True):
        lines = "".join(f"{json.dumps(work)}\n" for work in works).encode()
        entry["meta"]["content_length"] = path.write_bytes(gzip_ng.compress(lines, 1, mtime=0))
    (folder / "manifest.json").write_text(json.dumps(manifest, indent=1))


def _preprint(number: int, by_authors_of: Json) -> Json:
    """The journals have too few articles of the release's year to make all its citations."""
    return {
        "id": f"{URL}W{9_500_000_000 + 2 * number}",
        "doi": f"https://doi.org/10.5555/synthetic.preprint.{number}",
        "title": f"Synthetic preprint {number + 1}",
        "type": "preprint",
        "publication_year": RELEASE_YEAR,
        **{key: by_authors_of[key] for key in ("authorships", "authors_count", "updated_date")},
        **dict.fromkeys(("primary_topic", "primary_location", "best_oa_location")),
        "language": "en",
        "locations": [],
        "funders": [],
        "open_access": {"is_oa": True, "oa_status": "green"},
        "cited_by_count": 0,
        "counts_by_year": [],
    }


def _draw_references(works: Sequence[Json]) -> None:
    rng = random.Random(_SEED)
    articles: dict[int, Versions] = defaultdict(list)
    for work in works:
        work["referenced_works"] = [_DELETED_WORK] if rng.random() < 0.05 else []
        articles[int(work["id"].removeprefix(f"{URL}W")) // 2].append(work)
    volumes: dict[int, dict[str | None, list[Versions]]] = defaultdict(dict)  # by year and journal
    for versions in articles.values():
        of_year = volumes[versions[0]["publication_year"]]
        of_year.setdefault(_journal(versions[0]), []).append(versions)

    def readers(cited: Versions, year: int) -> Iterator[Versions]:
        """Journals cite alike whatever their size, or the largest would look like donors."""
        journal, age = _journal(cited[0]), year - cited[0]["publication_year"]
        weights = {
            other: 1 + 2 * (_field(volume[0][0]) == _field(cited[0])) + 2 * (other == journal)
            for other, volume in volumes[year].items()
        }
        if journal in RING and year == RING_YEAR and age in (1, 2):
            weights |= {partner: 40 for partner in RING if partner != journal}
        while True:
            (other,) = rng.choices(list(weights), list(weights.values()))
            yield rng.choice(volumes[year][other])

    for versions in articles.values():
        earlier: dict[int, list[Versions]] = defaultdict(list)
        for work in versions:
            for entry in work["counts_by_year"]:
                year, left = entry["year"], entry["cited_by_count"]
                # Some cite both languages of an article, and a translation repeats its references.
                again = [citing for citing in earlier[year] if rng.random() < 0.5]
                others = readers(versions, year)
                while left:
                    citing = again.pop() if again else next(others)
                    if citing is not versions and work["id"] not in citing[0]["referenced_works"]:
                        earlier[year].append(citing)
                        for version in citing[:left]:
                            version["referenced_works"].append(work["id"])
                            left -= 1


def _field(work: Json) -> str | None:
    return str(work["primary_topic"]["field"]["id"]) if work["primary_topic"] else None


def _journal(work: Json) -> str | None:
    return str(work["primary_location"]["source"]["id"]) if work["primary_location"] else None
