"""What every published file says of its results: their id, their inputs and a line to cite."""

from dataclasses import dataclass
from typing import Any

from oca_assets import __version__
from oca_assets.core.settings import METHOD, as_typed
from oca_assets.indicators.cohorts import reference_set
from oca_assets.publishing.words import ENGLISH, Words
from oca_assets.schema.indicators import METRICS
from oca_assets.storage.manifest import PREVIOUS, Input, Provenance
from oca_assets.storage.origins import code_fact, differences
from oca_assets.storage.results import Results


@dataclass(frozen=True)
class Citation:
    provenance: Provenance
    edition: str | None
    is_synthetic: bool

    @classmethod
    def of(cls, results: Results) -> "Citation":
        edition = results.home.edition
        # Nobody could find `previous` again by that name.
        name = edition.name if edition and edition.name != PREVIOUS else None
        return cls(results.provenance, name, results.home.is_synthetic)

    @property
    def id(self) -> str:
        return self.provenance.id

    @property
    def method(self) -> dict[str, Any]:
        return {name: value for name, value in self.provenance.facts.items() if name in METHOD}

    def line(self, words: Words = ENGLISH) -> str:
        release = self.provenance.release_date or words("undated")
        data = "with_scielo" if self.provenance.facts.get("scielo") else "openalex"
        return words(
            "citation.line",
            data=words(f"citation.{'synthetic' if self.is_synthetic else data}", release=release),
            edition=words("citation.edition", name=self.edition) if self.edition else "",
            id=self.id,
            version=__version__,
        )

    def inputs(self, words: Words = ENGLISH) -> list[tuple[str, str]]:
        """Each input's kind, and its name with a digest of its content."""
        return [
            (words.term("inputs", i.fact), _described(i, words)) for i in self.provenance.inputs
        ]

    def passages(self, words: Words = ENGLISH) -> list[tuple[str, str]]:
        """For a workbook."""
        settings = (f"OCA_{name.upper()}={as_typed(value)}" for name, value in self.method.items())
        return [
            (words("citation.id"), self.id),
            (words("citation.cite_as"), self.line(words)),
            *((f"{words('citation.input')}: {kind}", text) for kind, text in self.inputs(words)),
            (words("citation.settings"), " ".join(settings)),
        ]

    def as_json(self) -> dict[str, Any]:
        return {
            "results_id": self.id,
            "edition": self.edition,
            "citation": self.line(),
            "inputs": [each.model_dump() for each in self.provenance.inputs],
        }


def _described(given: Input, words: Words) -> str:
    count, _, unit = given.name.partition(" ")
    is_counted = count.isdecimal() and unit in ("files", "entries")
    name = words(f"citation.{unit}", count=int(count)) if is_counted else given.name
    return f"{name} ({given.digest[:12]})"


def differing_facts(old: Provenance, new: Provenance) -> list[str]:
    """Only one may have the observatory, and that is no difference in the code."""
    in_one = {f for f in old.facts.keys() ^ new.facts.keys() if f.startswith(code_fact(""))}
    is_same_code = len({side.facts.get(code_fact(METRICS.name)) for side in (old, new)}) == 1
    return [f for f in differences(old.facts, new.facts) if not (is_same_code and f in in_one)]


def method_changes(old: Provenance, new: Provenance) -> list[str]:
    """What makes the figures of the two measure different things."""
    facts = differing_facts(old, new)
    changes = [
        f"OCA_{name.upper()} was {as_typed(old.facts[name])} and is {as_typed(new.facts[name])}"
        for name in facts
        if name in METHOD and name in old.facts and name in new.facts
    ]
    if (was := reference_set(old.facts)) != (now := reference_set(new.facts)):
        changes.append(f"the reference set was {was} and is {now}")
    if any(fact.startswith(code_fact("")) for fact in facts):
        changes.append("another version of oca-assets built them (see its changelog)")
    return changes
