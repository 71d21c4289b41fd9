"""The origin rule.

A partition's origin is the facts that decide its rows: those of its upstream tables, and its own
settings, inputs and code. A fact has one name throughout the home, so origins merge into one flat
mapping, and a partition is out of date when one of its facts has another value now.
"""

import json
from collections.abc import Iterable
from datetime import date
from decimal import Decimal
from typing import Any

from oca_assets.core.settings import Settings
from oca_assets.schema.columns import FIRST_CITING_YEAR, Periods

Origin = dict[str, Any]


def differences(origin: Origin, other: Origin) -> list[str]:
    """Every fact that the two do not agree on."""
    return sorted(fact for fact in origin | other if origin.get(fact) != other.get(fact))


def outdated_facts(origin: Origin, current: Origin) -> list[str]:
    """`current` also holds the facts of other tables, which mean nothing to this one."""
    return [fact for fact in differences(origin, current) if fact in origin]


def combined(origins: Iterable[Origin]) -> Origin:
    """Where they disagree, the last one stands."""
    return {fact: value for origin in origins for fact, value in origin.items()}


def code_fact(table: str) -> str:
    return f"code:{table}"


def name_facts(facts: Iterable[str]) -> str:
    """For a message. An upgrade changes the code of many tables, which is one cause."""
    return ", ".join(sorted({fact.partition(":")[0] for fact in facts}))


def settings_facts(settings: Settings, names: Iterable[str]) -> Origin:
    facts = {name: getattr(settings, name) for name in names}
    # As they are after being stored.
    stored: Origin = json.loads(json.dumps(facts, default=lambda value: f"{Decimal(value):f}"))
    return stored


def periods_of(origin: Origin) -> Periods:
    release = origin.get("release_date")
    return Periods(
        tuple(origin.get("windows", ())),
        origin.get("last_citing_year", FIRST_CITING_YEAR),
        date.fromisoformat(release) if release else None,
    )
