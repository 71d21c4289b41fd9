"""What a score of 1 means in some results. Every text that explains a score starts from here."""

from dataclasses import dataclass

from oca_assets.indicators.cohorts import reference_set
from oca_assets.indicators.partial import LEAST_PCT
from oca_assets.publishing.words import ENGLISH, Words
from oca_assets.schema.indicators import METRICS, ReferenceKind
from oca_assets.sources.baselines import METHOD_SETTINGS, Label
from oca_assets.storage.results import Results


@dataclass(frozen=True)
class ReferenceSet:
    kind: ReferenceKind
    label: Label  # who counted the cohorts, when, and under which settings
    works: int  # in the results' own cohorts

    @property
    def sentence(self) -> str:
        return self.sentence_in(ENGLISH)

    def sentence_in(self, words: Words) -> str:
        if self.kind != "baselines":
            return words(f"score_of_1.{self.kind}", works=self.works)
        mean = "synthetic" if self.label.is_synthetic else f"by_{self.label.maker}"
        covered = "whole_journals" if self.label.has_journal_sizes else "given_works"
        values = {"date": self.label.counted_on, "share": LEAST_PCT}
        return " ".join(words(f"score_of_1.{name}", **values) for name in (mean, covered))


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
