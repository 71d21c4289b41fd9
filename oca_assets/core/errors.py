"""Errors that a user can act on. Commands print them as one line, without a traceback."""

import json
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager

import duckdb

_QUERY = re.compile(r"\?[\w.-]+=")
# After a URL's start, however that is mistyped, a colon leads to a port or to a password.
_NOT_A_PORT = re.compile(
    r"(?is)((?:^[\w+.-]*://|\b(?:mongo[\w+]*|https?|redis)[:;]/*)[^/:\[]+:)(?!\d{1,5}(?:[/,]|$)).+"
)


class OcaError(Exception):
    """The message names what is wrong and, where there is one, the fix."""

    def __init__(self, message: str) -> None:
        super().__init__(without_passwords(message))


class NoMatch(OcaError):
    """Nothing in the results has the name or id that was given."""


class InputError(OcaError):
    """An input that cannot be used."""

    def __init__(self, source: object, cause: object) -> None:
        super().__init__(f"{without_credentials(str(source))}: {first_line(cause)}")


@contextmanager
def machine_errors() -> Iterator[None]:
    """A full disk or too little memory is no bug, so it gets a message and not a traceback."""
    try:
        yield
    except BrokenPipeError:
        raise
    except (OSError, duckdb.IOException, duckdb.OutOfMemoryException) as error:
        # Where Arrow takes a query's rows, it passes on DuckDB's error as an OSError.
        if str(error).startswith("Out of Memory Error"):
            advice = "Raise OCA_MEMORY, lower OCA_THREADS, or free disk space for spilling"
            raise OcaError(f"{first_line(error)}. {advice}") from None
        # DuckDB wraps the message of a background write in JSON.
        wrapped = re.search(r'"exception_message":("(?:[^"\\]|\\.)*")', str(error))
        raise OcaError(first_line(json.loads(wrapped[1]) if wrapped else error)) from None


def require_utf8(name: str | os.PathLike[str]) -> None:
    """Arrow and DuckDB take no other names. Old archives and shared drives have Latin-1 ones."""
    stored = os.fsencode(name)
    if stored.decode(errors="replace").encode() != stored:
        shown = stored.decode(errors="backslashreplace")
        raise InputError(shown, "has accents that are not in UTF-8; rename it, or type it again")


def first_line(message: object) -> str:
    return str(message).strip().partition("\n")[0]


def without_credentials(location: str) -> str:
    """A URL without its user, password and query (which can hold tokens).

    A mistyped URL is taken for a path, so a path loses whatever could be a password too.
    """
    before, at, after = location.rpartition("@")  # the last: people leave "@" in passwords
    scheme = re.match(r"[\w+.-]*://", location)
    if _QUERY.search(before):  # the "@" may be in the query
        return f"{re.split('[:?]', before)[0]}:***"
    if at and scheme:
        location = scheme[0] + after
    elif ":" in before:
        location = f"{before.partition(':')[0]}:***@{after}"
    if scheme or _QUERY.search(location):
        location = location.partition("?")[0]
    return location if at else _NOT_A_PORT.sub(r"\1***", location)


def without_passwords(message: str) -> str:
    """For text that may quote a URL anywhere, as a library's errors do."""
    return re.sub(r"(?<!\S)([^\s:]*:)\S+@", r"\1***@", message)
