"""The authors, affiliations and dates of an invented ArticleMeta record, as uneven as real ones."""

import random
from datetime import date, timedelta

from oca_assets.sample.world import YEARS, Journal, Json

_WRITTEN = {
    "BR": ("Brasil", "Brazil", "BRAZIL", "BR"),
    "MX": ("México", "Mexico", "M&#233;xico", "MX"),
    "CL": ("Chile", "CL"),
    "CO": ("Colombia", "Colômbia", "CO"),
    "ZA": ("South Africa", "ZA"),
    "PT": ("Portugal", "PT"),
    "DE": ("Germany", "Alemanha", "Alemania"),
    "US": ("USA", "Estados Unidos", "United States"),
}
_AREAS = {
    "Medicine": ("Health Sciences",),
    "Ecology": ("Biological Sciences", "Agricultural Sciences"),
    "Education": ("Human Sciences",),
    "Economics": ("Applied Social Sciences",),
    "Chemistry": ("Exact and Earth Sciences",),
    "History": ("Human Sciences",),
}


def subject_areas(journal: Journal) -> list[Json]:
    field = journal.topics[0]["field"]["display_name"].split()[1]
    return [{"_": area} for area in _AREAS[field]]


def editorial_tags(number: int, journal: Journal, year: int, authors: int) -> Json:
    # Draws of their own, so that they change nothing else in the sample.
    rng, of_journal = random.Random(number), random.Random(journal.source["id"])
    abroad, at_home, with_dates, days = (of_journal.random() for _ in range(4))
    progress = (year - YEARS[0]) / len(YEARS)
    tags: Json = {"v10": [], "v70": [], "v240": []}
    for position in range(1, authors + 1):
        author = {"s": f"Synthetic {rng.randrange(999)}", "n": "A.", "1": f"aff{position}"}
        if rng.random() < progress * (0.5 + at_home):
            author["k"] = f"0000-0000-{number % 10000:04d}-{position:04d}"
        tags["v10"].append(author)
        is_abroad = rng.random() < 0.05 + abroad * (0.2 + 0.3 * progress)
        code = rng.choice(list(_WRITTEN)) if is_abroad else journal.country_code
        university = 1 if rng.random() < at_home**2 / 2 else rng.randint(2, 20)
        name = f"Synthetic University {code} {university}"
        own = {"i": f"aff{position}", "_": rng.choice([name, name, name.upper()])}
        if (fate := rng.random()) < 0.85:
            own["p"] = rng.choice(_WRITTEN[code]) if fate > 0.01 else "Synthetic State"
        if rng.random() < 0.3:
            own["e"] = f"author{position}@example.org"
        tags["v70"].append(own)
        if rng.random() < 0.4:
            tags["v240"].append({"i": f"AFF{position}", "_": name, "p": code})
    if rng.random() < 0.08:
        tags["v70"] = tags["v240"] = []
    if with_dates > 0.2 and rng.random() < with_dates:
        published = date(year, 1, 1) + timedelta(rng.randrange(180))
        accepted = published - timedelta(rng.randrange(20, 200))
        received = accepted - timedelta(int((60 + 240 * days) * rng.lognormvariate(0, 0.5)))
        form = "%Y%m00" if rng.random() < 0.1 else "%Y%m%d"
        tags |= {"v112": [{"_": received.strftime(form)}], "v114": [{"_": accepted.strftime(form)}]}
        if rng.random() < 0.4:
            tags["v223"] = [{"_": published.strftime("%Y%m%d")}]
    return {tag: entries for tag, entries in tags.items() if entries}
