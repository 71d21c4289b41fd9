"""The page of settings: `python -m oca_assets_tests.docs.settings_page > docs/settings.md`."""

import inspect

from pydantic import BaseModel
from pydantic.fields import FieldInfo

from oca_assets.core.environment import variable
from oca_assets.core.settings import Settings

_INTRODUCTION = """\
# Settings

Generated from `oca_assets/core/settings.py` by `make docs`.

A flag overrides an environment variable, which overrides a line of `.env` in the working folder.
An empty value counts as not set, and an `OCA_` variable that is not on this page is an error. Lists
are written with commas: `OCA_WINDOWS=2,3,5`. Changing an input or a setting of the method makes the
partitions that depend on it stale.
"""


def _default(field: FieldInfo) -> str:
    value = field.default
    if value is None or value == ():
        return ""
    if isinstance(value, tuple):
        value = ",".join(map(str, value))
    return f"`{int(value) if isinstance(value, bool) else value}`"


def _row(name: str, field: FieldInfo) -> str:
    # A default that depends on the day or the machine is given in words, after the meaning.
    meaning, _, in_words = (field.description or "").partition(" Default: ")
    return f"| `{variable(name)}` | {in_words.removesuffix('.') or _default(field)} | {meaning} |"


def _section(group: type[BaseModel]) -> str:
    lines = [
        f"## {group.model_config['title']}\n",
        "| Variable | Default | Meaning |\n|---|---|---|",
        *(_row(name, field) for name, field in group.model_fields.items()),
        *([f"\n{inspect.cleandoc(group.__doc__)}"] if group.__doc__ else []),
    ]
    return "\n".join(lines) + "\n"


def settings_page() -> str:
    return "\n".join([_INTRODUCTION, *map(_section, Settings.__bases__)])


if __name__ == "__main__":
    print(settings_page(), end="")
