"""OpenAlex's lists of the works that it has merged into others."""

from collections.abc import Iterable
from pathlib import Path

from oca_assets.core.database import Database


def surviving_works(
    db: Database, cache_files: Iterable[Path], numbers: Iterable[int]
) -> dict[int, int]:
    """The last survivor of each of these works that was merged away, by the scan's cache files."""
    lists = [path for path in cache_files if path.name.startswith("merged-")]
    wanted = set(numbers)
    # Version 0.1.0 kept no survivors.
    if not (lists and wanted and "survivor" in (merges := db.parquet(*lists)).columns):
        return {}
    steps: dict[int, int] = {}
    # The lists are long, so only these works' chains are taken from them, a step at a time.
    pending = wanted
    while pending:
        found = db.sql(
            "SELECT work_number, min(survivor) FROM {{ merges }}"
            " WHERE work_number IN (SELECT unnest({{ pending }})) AND survivor IS NOT NULL"
            " GROUP BY ALL",
            merges=merges,
            pending=sorted(pending),
        ).fetchall()
        steps |= found
        pending = {survivor for _, survivor in found} - steps.keys()

    def last(number: int) -> int:
        passed = set()
        while number in steps and number not in passed:
            passed.add(number)
            number = steps[number]
        return number

    return {number: last(number) for number in wanted & steps.keys()}
