"""What is current in a home, and which partitions are not."""

import json
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal

from oca_assets.core.code_version import method_version
from oca_assets.core.errors import OcaError
from oca_assets.core.settings import Settings
from oca_assets.schema.columns import Table
from oca_assets.schema.tables import TABLES
from oca_assets.storage.home import Home, describe
from oca_assets.storage.partitions import Origin, Partition, differences


def settings_facts(settings: Settings, names: Iterable[str]) -> Origin:
    facts = {name: getattr(settings, name) for name in names} | {"code": method_version()}
    # As they are after being stored.
    stored: Origin = json.loads(json.dumps(facts, default=lambda value: f"{Decimal(value):f}"))
    return stored


def current_origin(home: Home, settings: Settings) -> Origin:
    """These settings, and the inputs as the tables that read them last saw them."""
    origin = settings_facts(settings, (name for table in TABLES for name in table.settings))
    for table in TABLES:
        if table.inputs and (record := home.record(table)):
            origin |= {fact: record.origin.get(fact) for fact in table.inputs}
    return origin


def stale_partitions(
    home: Home, wanted: Mapping[Table, Sequence[Partition]], current: Origin
) -> tuple[dict[str, list[Partition]], list[str]]:
    """Those that are missing or disagree with `current`, and the facts that they disagree on."""
    stale: dict[str, list[Partition]] = defaultdict(list)
    facts: set[str] = set()
    for table, partitions in wanted.items():
        for partition in partitions:
            record = home.record(table, partition)
            changed = differences(record.origin, current) if record else ["not built"]
            if changed:
                stale[table.name].append(partition)
                facts.update(changed)
    return stale, sorted(facts)


def common_origin(home: Home, wanted: Mapping[Table, Sequence[Partition]]) -> Origin:
    """The one origin of these partitions. Where they have several, the error names the older."""
    files = [(home.file(table, p), table, p) for table, some in wanted.items() for p in some]
    origin: Origin = {}
    # Later facts replace earlier ones, so the most recently built partitions set the standard.
    for _, table, partition in sorted(
        files, key=lambda f: f[0].exists() and f[0].stat().st_mtime_ns
    ):
        if record := home.record(table, partition):
            origin |= record.origin
    stale, facts = stale_partitions(home, wanted, origin)
    if stale:
        raise OcaError(
            f"{home.path}: these partitions do not belong with the rest ({', '.join(facts)}); "
            f"rebuild them: {describe(stale)}"
        )
    return origin
