"""The observatory's rules once more, in plain Python and exact fractions, on raw records.

It shares no code with the product. It is told which works belong to one SciELO article.
"""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from fractions import Fraction

from oca_assets_tests.support.reference import SPANS, citations, is_countable, score, top_weight

URL = "https://openalex.org/"
PLACEHOLDERS = {f"{URL}A9999999999", f"{URL}A5317838346", f"{URL}I4389424196"}
CLASSES = ("oa_journal", "hybrid", "bronze", "green_only", "closed")


def number(work):
    return int(work["id"].removeprefix(f"{URL}W"))


def bare_doi(work):
    return (work["doi"] or "").removeprefix("https://doi.org/").lower() or None


def is_output(work):
    is_paratext = work.get("is_paratext") or work["type"] == "paratext"
    return not (work.get("is_xpac") or is_paratext or work["type"] == "grant")


@dataclass
class Output:
    works: list  # the lead first
    is_scielo: bool = False

    @property
    def id(self):
        return self.works[0]["id"]

    @property
    def year(self):
        return self.works[0]["publication_year"]

    @property
    def is_retracted(self):
        return any(work.get("is_retracted") for work in self.works)

    def citations(self, window):
        return sum(citations(w | {"publication_year": self.year}, window) for w in self.works)


def find_outputs(works, articles=()):
    """`articles` are lists of work ids, each with its lead first."""
    by_id = {work["id"]: work for work in works}
    outputs = [Output([by_id.pop(id_) for id_ in ids], is_scielo=True) for ids in articles]
    copies = defaultdict(list)
    for work in sorted(filter(is_output, by_id.values()), key=number):
        title = re.sub(r"\W", "", (work["title"] or "").lower())
        key = (bare_doi(work), title, work["publication_year"])
        copies[key if all(key) else work["id"]].append(work)
    return outputs + [Output(own) for own in copies.values()]


def access(outputs, unpaywall):
    """By id, each one's class and whether it is diamond. No work may have a price."""

    def journal(work):
        source = work["primary_location"]["source"]
        return source["id"] if source["type"] == "journal" else None

    free = {
        (journal(work), output.year)
        for output in outputs
        for work in output.works
        if journal(work) and _own_access(Output([work]), unpaywall)[1]
    }
    found = {}
    for output in outputs:
        access_class, has_diamond = _own_access(output, unpaywall)
        is_free = has_diamond or (journal(output.works[0]), output.year) in free
        found[output.id] = access_class, access_class == "oa_journal" and is_free
    return found


def _own_access(output, unpaywall):
    """The class, and whether a version is diamond. `unpaywall` holds records by DOI."""
    classes, is_diamond = [], False
    for work in output.works:
        status = own = work["open_access"]["oa_status"]
        is_journal_open = work["primary_location"]["source"]["is_oa"]
        if record := unpaywall.get(bare_doi(work)):
            status, is_journal_open = record["oa_status"], record["journal_is_oa"]
        is_diamond |= own == "diamond" and status in ("diamond", "gold")
        if status in ("gold", "diamond") or (status != "closed" and is_journal_open):
            classes.append("oa_journal")
        else:
            classes.append("green_only" if status == "green" else status)
    return "oa_journal" if output.is_scielo else min(classes, key=CLASSES.index), is_diamond


def successor(ror, registry):
    """`registry` holds ROR's records by id. None of them may have two successors."""
    path = []
    while ror not in path:
        path.append(ror)
        record = registry.get(ror, {})
        named = [r["id"] for r in record.get("relationships", []) if r["type"] == "successor"]
        if record.get("status") != "withdrawn" or not named:
            return ror
        (ror,) = named
    return min(path[path.index(ror) :])


def weights(output, registry):
    """The number of authors, and the weights by (kind, id). An institution's id is its ROR id."""
    work = next((w for w in output.works if w["authorships"]), output.works[0])
    people = defaultdict(lambda: {"institution": set(), "country": set()})
    for place, entry in enumerate(work["authorships"]):
        author_id = entry["author"]["id"]
        own = people[place if author_id is None or author_id in PLACEHOLDERS else author_id]
        own["country"].update(entry["countries"])
        for institution in entry["institutions"]:
            if institution["id"] not in PLACEHOLDERS:
                ror = successor(institution["ror"], registry)
                own["institution"].add(ror)
                own["country"].add(
                    registry[ror]["locations"][0]["geonames_details"]["country_code"]
                )
    count = work["authors_count"] if work.get("is_authors_truncated") else len(people)
    found = Counter()
    for person, own in people.items():
        if isinstance(person, str):
            found["author", person] = Fraction(1, count)
        for kind, ids in own.items():
            found.update({(kind, id_): Fraction(1, count * len(ids)) for id_ in ids})
    return count, found


def output_scores(outputs):
    """By output id: the score and top weights, for each span, of those that are in a cohort."""

    def cohort_of(work):
        return work["publication_year"], work["primary_topic"]["subfield"]["id"]

    rows = defaultdict(list)
    for output in outputs:
        for row in [output] if output.is_scielo else [Output([w]) for w in output.works]:
            if is_countable(row.works[0]) and not row.is_retracted:
                rows[cohort_of(row.works[0])].append(row)
    found = defaultdict(dict)
    for output in outputs:
        if counted := [
            work for work in output.works if is_countable(work) and not output.is_retracted
        ]:
            for span, window in SPANS.items():
                everyone = [row.citations(window) for row in rows[cohort_of(counted[0])]]
                own = output.citations(window)
                found[output.id][f"mncs_{span}"] = score(own, everyone)
                for q in (1, 10):
                    found[output.id][f"pp_top_{q}pct_{span}"] = 100 * top_weight(own, everyone, q)
    return found


def crossref_citations(outputs, crossref):
    """By output id. `crossref` holds counts by DOI, and each goes to one output."""
    holders = {}
    pairs = [(work, output) for output in outputs for work in output.works]
    for work, output in sorted(pairs, key=lambda p: (-p[0]["cited_by_count"], number(p[0]))):
        holders.setdefault(bare_doi(work), output.id)
    found = Counter()
    for doi in holders.keys() & crossref.keys():
        found[holders[doi]] += crossref[doi]
    return found


@dataclass
class _Entity:
    counts: Counter = field(default_factory=Counter)
    scored: list = field(default_factory=list)  # (weight, scores)


def entity_metrics(outputs, unpaywall, crossref, registry):
    """By (kind, id, year), for authors, countries and institutions that have no parents."""
    scores, cited = output_scores(outputs), crossref_citations(outputs, crossref)
    entities, accesses = defaultdict(_Entity), access(outputs, unpaywall)
    for output in outputs:
        access_class, is_diamond = accesses[output.id]
        for key, weight in weights(output, registry)[1].items():
            entity = entities[*key, output.year]
            entity.counts.update(
                {f"{name}_count": int(name == access_class) for name in CLASSES},
                outputs_count=1,
                fractional_count=weight,
                diamond_count=int(is_diamond),
                citations_openalex=output.citations(None),
                crossref_outputs_count=int(output.id in cited),
            )
            if output.id in cited:
                entity.counts.update(citations_crossref=cited[output.id])
            if output.id in scores:
                entity.scored.append((weight, scores[output.id]))
    rows = {}
    for key, entity in entities.items():
        row = dict(entity.counts, scored_count=len(entity.scored))
        row["diamond_pct"] = Fraction(100 * row["diamond_count"], row["outputs_count"])
        for name in entity.scored[0][1] if entity.scored else ():
            row[name] = Fraction(sum(own[name] for _, own in entity.scored), len(entity.scored))
            total = sum(weight * own[name] for weight, own in entity.scored)
            row[f"fractional_{name}"] = total / sum(weight for weight, _ in entity.scored)
        rows[key] = {name: float(value) for name, value in row.items()}
    return rows
