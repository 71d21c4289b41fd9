"""What a refresh did."""

from dataclasses import dataclass, field

from oca_assets.storage.home import Home


@dataclass
class Outcome:
    home: Home
    rebuilt: int = 0
    unchanged: int = 0
    years_rebuilt: set[int] = field(default_factory=set)
    warnings: list[str] = field(default_factory=list)
    method_changes: list[str] = field(default_factory=list)
    corrections: int = 0
    corrections_applied: int = 0
