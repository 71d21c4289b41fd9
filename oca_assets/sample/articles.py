"""One invented article: its OpenAlex works and its ArticleMeta records."""

import random

from oca_assets.sample import world
from oca_assets.sample.editorial import editorial_tags, subject_areas
from oca_assets.sample.world import RELEASE_YEAR, URL, YEARS, Journal, Json

_REVIEW_EVERY = 13
_TITLES = {"en": "Synthetic study", "pt": "Estudo sintético", "es": "Estudio sintético"}


def draw_article(
    rng: random.Random, number: int, journal: Journal, year: int, institutions: list[Json]
) -> tuple[list[Json], list[Json]]:
    habits, kind = journal.habits, "review" if number % _REVIEW_EVERY == 5 else "article"
    collection = journal.collection_in(year)
    in_scielo = collection is not None
    shared: Json = {
        "publication_year": year,
        "type": kind if rng.random() < (0.98 if in_scielo else 0.88) else "editorial",
        "primary_topic": rng.choice(journal.topics) if rng.random() < 0.98 else None,
        "authorships": [_authorship(rng, institutions) for _ in range(rng.randint(1, 4))],
        "funders": [world.funder(rng.randrange(6))] if rng.random() < 0.3 else [],
    } | _access(rng, journal, year)
    shared |= {"authors_count": len(shared["authorships"]), "is_paratext": False}
    shared |= _fees_and_goals(number, journal, shared)
    own = journal.language
    languages = rng.choice([[own], [own], ["en"], [*dict.fromkeys((own, "en"))]])
    works = [
        shared
        | _citations(rng, year, journal.citation_rate / len(languages))
        | {
            "id": f"{URL}W{9_000_000_000 + 2 * number + version}",
            "doi": f"https://doi.org/10.5555/synthetic.{number}.{language}",
            "title": f"{_TITLES[language]} {number:06d}",
            "language": language,
            # OpenAlex often marks only one of the versions.
            "is_retracted": version == 0 and (number + 1) % habits.retracts_every == 0,
        }
        for version, language in enumerate(languages)
    ]
    if collection is None:
        return works, []

    fate = rng.random()
    has_doi = fate >= habits.without_doi
    pid = f"S{journal.source['issn_l']}{year}{number:09d}"
    records = [_record(works, journal, pid, collection, has_doi)]
    if second := habits.second_collection:
        records.append(_record(works, journal, pid, second, has_doi))
    elif fate > 0.9:  # this article alone is in a thematic collection too
        records.append(_record(works, journal, pid, "spa", has_doi=True))
    elif fate > 0.88:  # it was entered twice, once without its DOI
        records.append(_record(works, journal, f"{pid[:-9]}5{pid[-8:]}", collection, False))
    for record in records:
        record["article"] |= editorial_tags(number, journal, year, shared["authors_count"])
    is_missing = rng.random() < habits.missing_from_openalex or (habits.needs_doi and not has_doi)
    return ([] if is_missing else works), records


def _authorship(rng: random.Random, institutions: list[Json]) -> Json:
    person = int(rng.random() ** 2 * len(institutions) * 20)
    own = [institutions[person % len(institutions)]] if person % 11 else []
    if own and rng.random() < 0.15:
        own.append(rng.choice(institutions))
    return {
        "author": world.author(person),
        "institutions": own,
        "countries": sorted({institution["country_code"] for institution in own}),
    }


def _access(rng: random.Random, journal: Journal, year: int) -> Json:
    openness = 0.1 + 0.04 * (year - YEARS[0])
    at_publisher = journal.source["is_oa"] or rng.random() < openness
    licence = "cc-by" if at_publisher and (journal.source["is_oa"] or rng.random() < 0.7) else None
    locations = [{"is_oa": at_publisher, "license": licence, "source": journal.source}]
    if rng.random() < openness:
        repository = {
            "id": f"{URL}S9899999",
            "display_name": "Synthetic Archive",
            "type": "repository",
        }
        locations.append({"is_oa": True, "license": None, "source": repository})
    best = next((location for location in locations if location["is_oa"]), None)
    if journal.source["is_oa"]:
        status = "gold" if journal.charges_fees else "diamond"
    elif at_publisher:
        status = "hybrid" if licence else "bronze"
    else:
        status = "green" if best else "closed"
    return {
        "primary_location": locations[0],
        "locations": locations,
        "best_oa_location": best,
        "open_access": {"is_oa": best is not None, "oa_status": status},
    }


def _fees_and_goals(number: int, journal: Journal, work: Json) -> Json:
    """They follow from the number, so that they take no random draw from the other fields."""
    price = 500 + 250 * (int(journal.source["id"][-2:]) % 9)
    has_price = journal.charges_fees and int(journal.source["id"][-2:]) % 4 != 1
    authors = work["authorships"]
    goals = {1 + number % 17, 3} if number % 5 == 0 else {1 + number % 17} if number % 2 else set()
    return {
        "apc_list": {"value_usd": price} if has_price else None,
        "apc_paid": {"value_usd": price - 100} if has_price and number % 7 == 0 else None,
        "sustainable_development_goals": [{"id": f"{URL}sdgs/{n}"} for n in sorted(goals)],
        "authorships": [
            each | {"is_corresponding": number % 3 > 0 and each is authors[-1]} for each in authors
        ],
    }


def _citations(rng: random.Random, year: int, rate: float) -> Json:
    rate *= rng.lognormvariate(-0.4, 0.9)
    counts = {citing: int(rng.expovariate(1) * rate) for citing in range(year, RELEASE_YEAR + 1)}
    return {
        "cited_by_count": sum(counts.values()),
        "counts_by_year": [{"year": y, "cited_by_count": n} for y, n in counts.items() if n],
    }


def _record(works: list[Json], journal: Journal, pid: str, collection: str, has_doi: bool) -> Json:
    dois = [{"l": w["language"], "d": w["doi"].removeprefix("https://doi.org/")} for w in works]
    article = {
        "v880": [{"_": pid}],
        "v40": [{"_": works[0]["language"]}],
        "v601": [{"_": work["language"]} for work in works[1:]],
        "v71": [{"_": "ra" if works[0]["type"] == "review" else "oa"}],
        "v12": [{"l": work["language"], "_": work["title"]} for work in works],
    }
    return {
        "code": pid,
        "collection": collection,
        "publication_year": str(works[0]["publication_year"]),
        "article": article | ({"v237": [{"_": dois[0]["d"]}], "v337": dois} if has_doi else {}),
        "title": {
            "v100": [{"_": journal.title_in(works[0]["publication_year"])}],
            "v310": [{"_": journal.country_code}],
            "v441": subject_areas(journal),
            "v400": [{"_": journal.source["issn_l"]}],
            "v435": [{"_": issn} for issn in journal.source["issn"]],
        },
    }
