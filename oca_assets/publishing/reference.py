"""What a score of 1 means in some results. Every text that explains a score starts from here."""

from dataclasses import dataclass

from oca_assets.indicators.cohorts import reference_set
from oca_assets.indicators.partial import LEAST_PCT
from oca_assets.schema.indicators import METRICS, ReferenceKind
from oca_assets.sources.baselines import METHOD_SETTINGS, Label
from oca_assets.storage.results import Results

_MAKERS = {"release": "exported from a whole release", "api": "counted by OpenAlex's API"}


@dataclass(frozen=True)
class ReferenceSet:
    kind: ReferenceKind
    label: Label  # who counted the cohorts, when, and under which settings
    works: int  # in the results' own cohorts

    @property
    def sentence(self) -> str:
        if self.kind == "release":
            return "A score of 1 is the world's mean, in the whole OpenAlex release."
        if self.kind == "input":
            return (
                f"A score of 1 is only the mean of these {self.works:,} works, in each year and "
                "category."
            )
        mean = (
            "the mean of the demo's SYNTHETIC works, from a baselines file"
            if self.label.is_synthetic
            else f"the world's mean on {self.label.counted_on}, from a baselines file "
            + _MAKERS[self.label.maker]
        )
        covered = (
            f"A journal has figures only where {LEAST_PCT}% of its works were given, and any other "
            "figure covers only the works given."
            if self.label.has_journal_sizes
            else "Each figure covers only the works given."
        )
        return f"A score of 1 is {mean}. {covered}"


def reference_set_of(results: Results) -> ReferenceSet:
    """`metrics` must be among the tables that the results require."""
    (works,) = results.db.row(
        """
        SELECT coalesce(max(works), 0) FROM (
            SELECT sum(journal_publications_count) AS works
            FROM {{ metrics }} GROUP BY category_level
        )
        """,
        metrics=results.rows(METRICS),
    )
    origin = results.origin
    kind = reference_set(origin)
    if kind == "baselines":
        return ReferenceSet(kind, Label.model_validate_json(origin["baselines_label"]), works)
    label = Label(
        maker=kind,
        counted_on=results.periods.release_date,
        settings={name: origin.get(name) for name in METHOD_SETTINGS},
        is_synthetic=results.home.is_synthetic,
    )
    return ReferenceSet(kind, label, works)
