"""A run with nothing to do, answered without loading Dagster.

Where the settings, the code, the inputs and every stored file are as the last refresh left them,
each check would find what it found then. So its warnings are said again, and nothing runs.
"""

import json
import os
from contextlib import suppress

from oca_assets.core.errors import OcaError
from oca_assets.core.files import digest, fingerprint, single_file
from oca_assets.core.settings import SECRETS, SOURCES, Settings
from oca_assets.core.sql import PACKAGE
from oca_assets.defs.inputs import folder_warnings, look_at
from oca_assets.publishing.summary import Outcome
from oca_assets.schema.tables import tables_of
from oca_assets.storage import commits
from oca_assets.storage.home import STORE, Home

_FILE = f"{STORE}/last-run.json"
# As it was loaded, so that an upgrade during a run does not pass for the code that ran.
_CODE = digest(
    [(str(f), f.stat().st_mtime_ns) for f in sorted(PACKAGE.rglob("*.*")) if f.suffix != ".pyc"]
)


def remember(settings: Settings, outcome: Outcome) -> None:
    saved = {
        "state": _state(settings, outcome.home),
        "partitions": outcome.rebuilt + outcome.unchanged,
        "warnings": outcome.warnings,
    }
    with suppress(OSError):  # it would only save time
        (outcome.home.path / _FILE).write_text(json.dumps(saved | {"checksum": digest(saved)}))


def repeated(settings: Settings) -> Outcome | None:
    """None if there may be something to do, or to say. The run itself then finds out what."""
    if os.environ.get("DAGSTER_HOME") or not Home.exists(settings.home):
        return None  # whoever has the UI expects to see the run there
    with suppress(OcaError, OSError, ValueError, KeyError, TypeError, AttributeError):
        home = Home.open(settings.home)
        with home.alone():
            saved = json.loads((home.path / _FILE).read_bytes())
            is_whole = saved.pop("checksum") == digest(saved)
            if (
                is_whole
                and saved["state"] == _state(settings, home)
                and _is_as_left(settings, home)
            ):
                return Outcome(home, unchanged=saved["partitions"], warnings=saved["warnings"])
    return None


def _state(settings: Settings, home: Home) -> str:
    # An input counts by its fingerprint, which holds no password.
    given = {name: getattr(settings, name) is not None for name in SOURCES}
    values = settings.model_dump(mode="json", exclude={*SECRETS, *SOURCES})
    # Its warnings name rows, which move without a change to any entry.
    corrections = settings.corrections and fingerprint([single_file(settings.corrections)])
    unread = [folder_warnings(table, settings) for table in tables_of(settings)]
    return digest(given, values, _CODE, corrections, unread, home.manifest().to_json())


def _is_as_left(settings: Settings, home: Home) -> bool:
    tables = home.manifest().tables()
    read = tables.input_facts()
    facts = {fact for table in tables_of(settings) for fact in table.inputs}
    if home.is_synthetic or any(look_at(fact, settings) != read[fact] for fact in facts):
        return False
    commits.repair(home.path)
    return not home.damaged([file for stored in tables.all for file in stored.files])
