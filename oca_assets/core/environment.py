"""The `OCA_` variables, from the environment and from `.env`."""

import io
from collections.abc import Collection, Mapping
from pathlib import Path

from dotenv import dotenv_values
from dotenv.parser import parse_stream

from oca_assets.core.errors import InputError, OcaError
from oca_assets.core.text import decode_saved, suggestion

PREFIX = "OCA_"
ENV_FILE = Path(".env")


def variable(setting: str) -> str:
    return PREFIX + setting.upper()


def env_file_variables() -> Mapping[str, str | None]:
    # A folder of that name is a virtual environment.
    if not ENV_FILE.exists() or ENV_FILE.is_dir():
        return {}
    text = decode_saved(ENV_FILE.read_bytes())
    if text is None or "\0" in text:
        raise InputError(ENV_FILE, "is not text; save it as UTF-8")
    lines = list(parse_stream(io.StringIO(text, newline=None)))
    for line in lines:
        # python-dotenv would skip such a line, and with it a setting.
        if line.error and PREFIX in (written := line.original.string).upper():
            blank_lines = written.count("\n") - written.lstrip().count("\n")
            number = line.original.line + blank_lines
            raise InputError(ENV_FILE, f"line {number} is not of the form NAME=value")
    readable = "".join(line.original.string for line in lines if not line.error)
    return dotenv_values(stream=io.StringIO(readable))


def settings_among(
    variables: Mapping[str, str | None], settings: Collection[str], where: str
) -> dict[str, str]:
    """Values by setting. A misspelt variable is an error, since the default would be used."""
    found = {}
    for name, value in variables.items():
        if not name.upper().startswith(PREFIX) or not value:
            continue
        setting = name[len(PREFIX) :].lower()
        if setting not in settings:
            known = map(variable, settings)
            advice = suggestion(name.upper(), known, "docs/settings.md lists them")
            raise OcaError(f"{name} in {where} is not a setting; {advice}")
        found[setting] = value
    return found
