"""A MotherDuck database as the place of a release. The token is in no message."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Self
from urllib.parse import parse_qsl

import duckdb

from oca_assets.core.database import Database
from oca_assets.core.environment import env_file_variables
from oca_assets.core.errors import OcaError, first_line

# In the client these names mean its own databases, so the tables would never leave it.
_LOCAL_NAMES = ("memory", "temp", "system")
_TOKEN_NAMES = ("motherduck_token", "MOTHERDUCK_TOKEN")


@dataclass(frozen=True)
class MotherDuck:
    database: str
    token: str = field(repr=False)

    @classmethod
    def parse(cls, target: str) -> Self:
        """Of `md:NAME`. No error quotes it, since people paste their token into it."""
        name, _, query = target.partition(":")[2].partition("?")
        options = dict(parse_qsl(query))
        if not re.fullmatch(r"\w[\w-]{0,63}", name) or (query and {*options} != {_TOKEN_NAMES[0]}):
            raise OcaError("Name the database as md:NAME, in letters, digits, _ and -")
        if name.lower() in _LOCAL_NAMES:
            raise OcaError(f"DuckDB keeps the name {name} for itself; give the database another")
        for given in (options, os.environ, env_file_variables()):
            for variable in _TOKEN_NAMES:
                if token := (given.get(variable) or "").strip():
                    return cls(name, token)
        # Without one the extension would open a browser and wait.
        raise OcaError("MotherDuck needs a token: set MOTHERDUCK_TOKEN, or put it in .env")

    def __str__(self) -> str:
        return f"md:{self.database}"

    @contextmanager
    def attached(self, db: Database) -> Iterator[str]:
        """Gives the database's name."""
        try:
            db.execute("INSTALL motherduck; LOAD motherduck")
        except duckdb.Error as error:
            raise self._error("DuckDB cannot get its MotherDuck extension", error) from None
        try:
            db.execute("SET motherduck_token = {{ token }}", token=self.token)
            db.execute("ATTACH 'md:'")
            db.execute("CREATE DATABASE IF NOT EXISTS {{ name | name }}", name=self.database)
            yield self.database
        except duckdb.Error as error:
            raise self._error(str(self), error) from None

    def _error(self, context: str, error: duckdb.Error) -> OcaError:
        return OcaError(f"{context}: {first_line(str(error).replace(self.token, '***'))}")
