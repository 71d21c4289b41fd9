"""Errors that a user can act on. Commands print them as one line, without a traceback."""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager

import duckdb


class OcaError(Exception):
    """The message names what is wrong and, where there is one, the fix."""


class InputError(OcaError):
    """An input that cannot be used."""

    def __init__(self, source: object, cause: object) -> None:
        super().__init__(f"{without_credentials(str(source))}: {first_line(cause)}")


@contextmanager
def machine_errors() -> Iterator[None]:
    """A full disk or too little memory is no bug, so it gets a message and not a traceback."""
    try:
        yield
    except duckdb.OutOfMemoryException as error:
        advice = "Raise OCA_MEMORY, lower OCA_THREADS, or free disk space for spilling"
        raise OcaError(f"{first_line(error)}. {advice}") from None
    except BrokenPipeError:
        raise
    except (OSError, duckdb.IOException) as error:
        # DuckDB wraps the message of a background write in JSON.
        wrapped = re.search(r'"exception_message":("(?:[^"\\]|\\.)*")', str(error))
        raise OcaError(first_line(json.loads(wrapped[1]) if wrapped else error)) from None


def first_line(message: object) -> str:
    return str(message).strip().partition("\n")[0]


def without_credentials(location: str) -> str:
    """A URL without its user, password and query (which can hold tokens); a path as it is."""
    scheme, separator, rest = location.partition("://")
    if not separator:
        return location
    # Greedy, because people leave "@" and "/" in passwords unescaped.
    return f"{scheme}://{re.sub(r'^.*@', '', rest).partition('?')[0]}"
