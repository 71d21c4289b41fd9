"""The parts of imports.toml that every step reads. imports/config.py has the whole file."""

import os
import re
from pathlib import Path
from typing import Annotated

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, ValidationInfo


class Section(BaseModel):
    model_config = ConfigDict(
        frozen=True, extra="forbid", hide_input_in_errors=True, str_strip_whitespace=True
    )


def _beside_the_file(path: Path, info: ValidationInfo) -> Path:
    if not str(path).isprintable():  # in "data\new.csv", TOML reads a line break
        raise ValueError("write a path with / or in 'single quotes'")
    return Path((info.context or {}).get("folder", ""), os.path.expanduser(path))


def _as_list(typed: object) -> object:
    """People leave out the brackets around one value, and the quotes around a number."""
    values = typed if isinstance(typed, list | tuple) else [typed]
    return [str(value) if type(value) is int else value for value in values]


def _ror(typed: str) -> str:
    bare = re.sub(r"^(https?://)?(www\.)?ror\.org/", "", typed.lower()).rstrip("/")
    if not re.fullmatch(r"0[a-hj-km-np-tv-z0-9]{6}[0-9]{2}", bare):
        raise ValueError(f"{typed} is not a ROR id, which looks like https://ror.org/02s376052")
    return bare


def _scopus_id(typed: str) -> str:
    if not re.fullmatch(r"[0-9]+", typed):
        raise ValueError(f"{typed} is not a Scopus affiliation id, which looks like 60028186")
    return typed


def _email(typed: str) -> str | None:
    if typed and not re.fullmatch(r"[^@\s]+@[^@\s]+\.[^@\s]+", typed):
        raise ValueError("is not an e-mail address")
    return typed or None


def _name(typed: str) -> str:
    if not typed:
        raise ValueError("is empty; fill it in")
    if not re.search(r"\w", typed):
        raise ValueError(f'"{typed}" would match every institution')
    return typed


ConfigPath = Annotated[Path, AfterValidator(_beside_the_file)]
ONE_OR_MORE = BeforeValidator(_as_list)
Texts = Annotated[tuple[str, ...], ONE_OR_MORE]


class Institution(Section):
    name: Annotated[str, AfterValidator(_name)]
    ror: Annotated[str, AfterValidator(_ror)] | None = None  # bare
    scopus_ids: Annotated[tuple[Annotated[str, AfterValidator(_scopus_id)], ...], ONE_OR_MORE] = ()
    # Whole words, whatever their case and accents. `*` stands for the rest of a word.
    name_patterns: Annotated[tuple[Annotated[str, AfterValidator(_name)], ...], ONE_OR_MORE] = ()
    # Other institutions whose names hold one of ours. They are written in the same way.
    exclude_patterns: Annotated[tuple[Annotated[str, AfterValidator(_name)], ...], ONE_OR_MORE] = ()
    # Given to Unpaywall and Crossref, which ask who is calling.
    email: Annotated[str, AfterValidator(_email)] | None = None

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys((self.name, *self.name_patterns)))
