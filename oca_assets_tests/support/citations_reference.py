"""The citation graph and its measures once more, in plain Python. No code is shared."""

import random
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from statistics import fmean

from oca_assets_tests.support.inputs import URL, record, topic, work
from oca_assets_tests.support.reference import COUNTED_TYPES


@dataclass(eq=False)
class Output:
    """`works` has the numbers of its versions, lead first."""

    works: list[int]
    year: int | None
    journal: int | None
    type: str = "article"
    topic: int | None = 1
    is_scielo: bool = False
    is_retracted: bool = False
    # By each of its versions, the works that it lists.
    references: dict[int, list[int]] = field(default_factory=dict)

    @property
    def is_citable(self):
        return self.type in COUNTED_TYPES and self.journal is not None and not self.is_retracted

    def cite(self, *others):
        self.references.setdefault(self.works[0], []).extend(other.works[0] for other in others)


NO_OUTPUT, UNKNOWN = 900_001, 900_002


def field_of(number):
    return number % 2 + 1


def inputs(outputs):
    """The OpenAlex works and the SciELO records that make these outputs."""
    listed = (set(works) for output in outputs for works in output.references.values())
    cited_by = Counter(number for works in listed for number in works)
    works, records = [work(NO_OUTPUT, type="paratext", referenced_works=[])], []
    for output in outputs:
        lead, *others = output.works
        for number in output.works:
            references = [f"{URL}W{cited}" for cited in output.references.get(number, [])]
            # An article's later versions can be of another year; copies have the lead's DOI.
            is_version = output.is_scielo and number != lead
            works.append(
                work(
                    number,
                    output.year + number % 2 if is_version else output.year,
                    output.journal,
                    cited_by[number],
                    doi=f"10.1/w{number if output.is_scielo else lead}",
                    title=f"The study numbered {lead}",
                    type=output.type,
                    is_retracted=output.is_retracted and not is_version,
                    primary_topic=output.topic
                    and topic(output.topic, field=field_of(output.topic)),
                    referenced_works=references,
                )
            )
        if output.is_scielo:
            dois = [{"l": "pt", "d": f"10.1/w{number}"} for number in others]
            records.append(
                record(f"P{lead}", f"10.1/w{lead}", None, output.year, output.journal, v337=dois)
            )
    return works, records


def random_outputs(seed, count=320):
    rng = random.Random(seed)
    numbers, outputs = iter(sorted(rng.sample(range(1, 90_000), 3 * count))), []
    for _ in range(count):
        kind = rng.choices(["single", "article", "copies"], [7, 2, 1])[0]
        works = [next(numbers) for _ in range(1 if kind == "single" else rng.randint(2, 3))]
        output = Output(works, rng.randint(2017, 2024), 1 + int(rng.random() ** 2 * 9))
        output.topic = rng.choice([1, 1, 2, 3, 4, None])
        output.is_scielo = kind == "article"
        if not output.is_scielo:
            types = ["article", "review", "editorial", "dataset"]
            (output.type,) = rng.choices(types, [7, 1, 1, 1])
            if output.type == "review" and works[0] % 2:
                output.type = "data-paper"
            output.journal = output.journal if rng.random() < 0.9 else None
        if kind == "single" and rng.random() < 0.06:
            output.year = rng.choice([None, 2005, 2026, 2028])
        output.is_retracted = works[0] % 19 == 0
        outputs.append(output)
    for output in outputs:
        # Few of one journal's outputs list references, and now and then one cites a later output.
        if rng.random() < (0.75 if output.journal == 2 else 0.1):
            continue
        earlier = [o for o in outputs if (o.year or 0) <= (output.year or 3000) + 1]
        cited = [earlier[int(rng.random() ** 2 * len(earlier))] for _ in range(rng.randrange(14))]
        for version in output.works:
            output.references[version] = [
                number
                for other in (*cited, output)
                for number in other.works
                if rng.random() < (0.05 if other is output else 0.7)
            ] + rng.sample([NO_OUTPUT, UNKNOWN], rng.randrange(2))
    return outputs


def links_of(outputs):
    """For each pair of a citing and a cited output, the references that it stands for."""
    output_of = {number: output for output in outputs for number in output.works}
    return Counter(
        (citing, output_of[number])
        for citing in outputs
        for listed in citing.references.values()
        for number in set(listed)
        if citing.type != "dataset" and output_of.get(number, citing) is not citing
    )


def _ratio(above, below):
    return above / below if below else None


def indicators_of(outputs, last_year):
    """By journal and year."""
    links, rows = links_of(outputs), {}
    first_year = min(output.year for output in outputs if output.year)
    for year in range(first_year, last_year + 1):
        weights, network = _weights(outputs, links, year), _network(outputs, links, year)
        for journal in {o.journal for o in _citable(outputs, year - 5, year)}:
            own = [output for output in outputs if output.journal == journal]
            three = _citable(own, year - 3, year - 1)
            weighted = sum(weights.get(a, 0) for a, b in links if b in three)
            rows[journal, year] = _ratios(own, links, year) | {
                "source_normalised_impact": _ratio(3 * weighted, len(three)) if weights else None,
                "network_share_pct": network.get(journal, (None, None))[0],
                "network_influence": network.get(journal, (None, None))[1],
            }
    return rows


def _citable(outputs, first, last):
    return {o for o in outputs if o.is_citable and o.year in range(first, last + 1)}


def _ratios(own, links, year):
    two, five = _citable(own, year - 2, year - 1), _citable(own, year - 5, year - 1)
    four, latest = _citable(own, year - 3, year), _citable(own, year - 4, year)
    of_year = [(a, b) for a, b in links if a.year == year]
    to_two = [a.journal == b.journal for a, b in of_year if b in two]
    to_four = [a for a, b in links if b in four and _citable([a], year - 3, year)]
    counts = Counter(b for a, b in links if b in latest and a.year and a.year <= year).values()
    return {
        "impact_2y": _ratio(len(to_two), len(two)),
        "impact_2y_without_self": _ratio(to_two.count(False), len(two)),
        "self_citation_pct": _ratio(100 * to_two.count(True), len(to_two)),
        "impact_5y": _ratio(sum(b in five for _, b in of_year), len(five)),
        "citations_per_item_4y": _ratio(len(to_four), len(four)),
        "h5_index": max(h for h in range(len(counts) + 1) if sum(n >= h for n in counts) >= h),
    }


def _weights(outputs, links, year):
    """1 / (p · r), for each output of the year whose references count."""
    citing, recent = _citable(outputs, year, year), _citable(outputs, year - 3, year - 1)
    active = Counter(a for a, b in links if a in citing and b in recent)
    weights = {}
    for output, r in active.items():
        own = [o for o in outputs if o.journal == output.journal]
        p = fmean(o in active for o in _citable(own, year, year))
        if p >= 0.2 and all(_citable(own, y, y) for y in range(year - 3, year + 1)):
            weights[output] = 1 / (p * r)
    return weights


def _network(outputs, links, year):
    items = _citable(outputs, year - 5, year - 1)
    a = {j: n / len(items) for j, n in Counter(o.journal for o in items).items()}
    z = Counter(
        (x.journal, y.journal)
        for x, y in links
        if x.year == year and y in items and x.journal in a and x.journal != y.journal
    )
    if not z:
        return {}
    given = {j: sum(z[j, i] for i in a) for j in a}

    def followed(pi):
        return {i: sum(pi[j] * z[j, i] / given[j] for j in a if given[j]) for i in a}

    pi = dict.fromkeys(a, 1 / len(a))
    for _ in range(200):
        dangling = sum(pi[j] for j in a if not given[j])
        pi = {i: 0.85 * h + (0.85 * dangling + 0.15) * a[i] for i, h in followed(pi).items()}
    h = followed(pi)
    return {i: (100 * h[i] / sum(h.values()), h[i] / sum(h.values()) / a[i]) for i in a}


def graph_scores_of(outputs, category_of):
    """By journal and year. `category_of` gives a topic's category."""
    links = links_of(outputs)
    cohorts = defaultdict(list)
    for output in outputs:
        if output.is_citable and output.topic and output.year:
            citing = [a for a, b in links if b is output]
            counts = {
                "references": sum(links[a, output] for a in citing),
                "distinct": len(citing),
                "without_self": sum(a.journal != output.journal for a in citing),
            }
            # Each further copy is a row too, but the links count once.
            copies = [] if output.is_scielo else output.works[1:]
            cohorts[output.year, category_of(output.topic)] += [
                (output.journal, row) for row in (counts, *(Counter() for _ in copies))
            ]
    units = defaultdict(list)
    for (year, _), rows in cohorts.items():
        means = {name: fmean(row[name] for _, row in rows) for name in ("distinct", "without_self")}
        for journal, row in rows:
            scores = {name: row[name] / mean if mean else 1 for name, mean in means.items()}
            units[journal, year].append((row, scores))
    return {
        unit: {
            "journal_publications_count": len(rows),
            "mncs_distinct": fmean(scores["distinct"] for _, scores in rows),
            "mncs_without_self": fmean(scores["without_self"] for _, scores in rows),
            "repeated_citations_pct": _ratio(
                100 * sum(row["references"] - row["distinct"] for row, _ in rows),
                sum(row["references"] for row, _ in rows),
            ),
        }
        for unit, rows in units.items()
    }
