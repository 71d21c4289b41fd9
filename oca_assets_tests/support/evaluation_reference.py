"""The evaluation over several years, in plain Python and exact fractions."""

import math
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from fractions import Fraction

from oca_assets_tests.support import reference


@dataclass
class Unit:
    scores: list = field(default_factory=list)
    weights: list = field(default_factory=list)
    sizes: Counter = field(default_factory=Counter)  # by category

    @property
    def mncs(self):
        return Fraction(sum(self.scores), len(self.scores))

    @property
    def categories(self):
        largest = min(self.sizes, key=lambda id_: (-self.sizes[id_], len(id_), id_))
        fifth = Fraction(len(self.scores), 5)
        return {largest, *(id_ for id_, size in self.sizes.items() if size >= fifth)}


def units(works, years, level, span="all_time"):
    found = defaultdict(Unit)
    of_period = [work for work in works if work["publication_year"] in years]
    for (_, category), cohort in reference.cohorts(of_period, level).items():
        everyone = [reference.citations(work, reference.SPANS[span]) for work in cohort]
        weights = {value: reference.top_weight(value, everyone, 10) for value in set(everyone)}
        for work, value in zip(cohort, everyone, strict=True):
            unit = found[reference.journal_of(work)]
            unit.scores.append(reference.score(value, everyone))
            unit.weights.append(100 * weights[value])
            unit.sizes[category] += 1
    return dict(found)


def place(all_units, journal, category, value):
    """The rank, the number ranked and the quartile that `value` would give the journal."""
    others = [
        unit.mncs
        for id_, unit in all_units.items()
        if id_ != journal and len(unit.scores) >= 12 and category in unit.categories
    ]
    rank, count = 1 + sum(mncs > value for mncs in others), 1 + len(others)
    return rank, count, math.ceil(Fraction(4 * rank, count)) if count >= 4 else None


def evaluation(all_units):
    """By journal and category."""
    rows = {}
    for journal, unit in all_units.items():
        size = len(unit.scores)
        for category in unit.categories:
            ranked = place(all_units, journal, category, unit.mncs) if size >= 12 else [None] * 3
            rows[journal, category] = {
                "journal_publications_count": size,
                "publications_in_category_count": unit.sizes[category],
                "mncs": float(unit.mncs),
                "pp_top_10pct": float(Fraction(sum(unit.weights), size)),
                **dict(zip(("rank", "ranked_journals_count", "quartile"), ranked, strict=True)),
            }
    return rows
