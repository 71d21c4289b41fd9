"""Whether an affiliation is the institution's."""

import re
from collections.abc import Iterable, Sequence

from oca_assets.imports.institution import Institution
from oca_assets.imports.same_name import words
from oca_assets.schema.import_records import Affiliation


class OurAddresses:
    def __init__(self, institution: Institution) -> None:
        self._ids = {f"ror:{institution.ror}", *(f"scopus:{n}" for n in institution.scopus_ids)}
        self._names, self._excluded = (
            _any_of(institution.names),
            _any_of(institution.exclude_patterns),
        )

    def any_among(self, affiliations: Iterable[Affiliation]) -> bool:
        return any(map(self.has, affiliations))

    def has(self, affiliation: Affiliation) -> bool:
        if self._ids.intersection(affiliation.ids):
            return True
        whole = " ".join(words(affiliation.name or ""))
        if not (self._names.search(whole) and self._excluded.search(whole)):
            return bool(self._names.search(whole))
        # A shared hospital names both: "Vrije Univ Amsterdam, Univ Amsterdam".
        parts = (" ".join(words(part)) for part in re.split("[,;/]", affiliation.name or ""))
        return {bool(self._excluded.search(p)) for p in parts if self._names.search(p)} == {
            True,
            False,
        }


def _any_of(patterns: Sequence[str]) -> re.Pattern[str]:
    each = (" ".join(words(name, keeping="*")).replace("*", r"\w*") for name in patterns)
    return re.compile(rf"\b(?:{'|'.join(each) or '(?!)'})\b")
