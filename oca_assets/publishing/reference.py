"""What a score of 1 means in some results. Every text that explains a score starts from here."""

from dataclasses import dataclass

from oca_assets.schema.indicators import METRICS, ReferenceSet
from oca_assets.storage.results import Results

_MAKERS = {"release": "exported from a whole release", "api": "counted by OpenAlex's API"}


@dataclass(frozen=True)
class Yardstick:
    kind: ReferenceSet
    date: str | None  # when the cohorts were counted
    works: int  # in the results' own cohorts
    maker: str | None = None  # of the baselines file
    is_synthetic: bool = False  # whether that file is of the demo

    @property
    def sentence(self) -> str:
        if self.kind == "release":
            return "A score of 1 is the world's mean, in the whole OpenAlex release."
        if self.kind == "input":
            return f"A score of 1 is the mean of only the {self.works:,} works in these results."
        if self.is_synthetic:
            return "A score of 1 is the mean of the SYNTHETIC works of the demo's baselines file."
        return (
            f"A score of 1 is the world's mean on {self.date}, from a baselines file "
            f"{_MAKERS[self.maker or 'release']}."
        )


def yardstick(results: Results) -> Yardstick:
    """The results must have `metrics`. Those that do not name their reference set claim none."""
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
    kind: ReferenceSet = origin.get("reference_set") or "input"
    if kind != "baselines":
        return Yardstick(kind, origin["release_date"], works)
    label = origin["baselines_label"]
    return Yardstick(kind, label["counted_on"], works, label["maker"], label["is_synthetic"])
