"""What a refresh did."""

from dataclasses import dataclass, field

from oca_assets.schema.checks import Finding
from oca_assets.storage.home import Home


@dataclass
class Outcome:
    home: Home
    rebuilt: int = 0
    unchanged: int = 0
    years_rebuilt: set[int] = field(default_factory=set)
    warnings: list[str] = field(default_factory=list)
    method_changes: list[str] = field(default_factory=list)
    corrections: Finding | None = None  # how many of them apply
