"""An input, read."""

from dataclasses import dataclass, field
from typing import Any

from oca_assets.core.database import Relation


@dataclass(frozen=True)
class Loaded:
    rows: Relation
    read: int = 0
    filtered: dict[str, int] = field(default_factory=dict)  # records, by reason
    rejects: Relation | None = None  # file, position, reason
    # Learnt by reading, such as the release date. They join the origin of all that follows.
    facts: dict[str, Any] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)  # of the records, and so stored with them
    works_by_year: dict[int, int] = field(default_factory=dict)
    # The input's own records, where the rows are made from more than the input, or from less.
    records: Relation | None = None
    cache_files: list[str] = field(default_factory=list)
    # Those of the cache files that are the table itself. `rows` then lists what to leave out.
    row_files: list[str] = field(default_factory=list)
