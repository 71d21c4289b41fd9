"""The way into MotherDuck, which accepts no client as new as the DuckDB that we need."""

import re
import shlex
from collections.abc import Sequence

from oca_assets.core.sql import identifier
from oca_assets.storage.home import CATALOG

NEWEST_CLIENT = "1.5.6"
_FOLDER = "share"


def is_motherduck(target: str) -> bool:
    return target.lower().startswith(("md:", "motherduck:"))


def route(target: str, options: Sequence[str]) -> str:
    """What to do in place of publishing to `md:NAME`. `options` are passed on to the export."""
    # People paste their token into the target, so nothing but a plain name is repeated.
    typed = target.partition(":")[2].partition("?")[0]
    name = typed if re.fullmatch(r"\w[\w-]{0,63}", typed) else "oca"
    export = shlex.join(["oca", "export", "--format", "duckdb", "--out", _FOLDER, *options])
    return f"""\
MotherDuck accepts DuckDB clients up to {NEWEST_CLIENT}, and oca needs DuckDB 2, so it cannot \
publish there itself. Export the tables as one file:

  {export}

Then connect to MotherDuck with DuckDB {NEWEST_CLIENT} (`duckdb md:`), and load the file. The \
second statement shares it with your organisation.

  CREATE DATABASE {identifier(name)} FROM '{_FOLDER}/{CATALOG}';
  CREATE SHARE {identifier(f"{name}_share")} FROM {identifier(name)} (ACCESS ORGANIZATION);

docs/warehouse.md says how to get that client, and how to load a later release."""
