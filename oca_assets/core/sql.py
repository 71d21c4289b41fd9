"""SQL templates.

In a template, `{{ value }}` is always safe: a relation becomes a subquery and text becomes a
quoted literal. Only `{{ name | name }}`, for an identifier, and `Sql` objects are written as code.
"""

import glob
from collections.abc import Iterable, Mapping
from datetime import date
from decimal import Decimal
from functools import cache
from pathlib import Path

import jinja2
from duckdb import DuckDBPyRelation as Relation

PACKAGE = Path(__file__).parents[1]


class Sql(str):
    """Text that is SQL already. Never made from a user's text."""


def identifier(name: str) -> Sql:
    return Sql('"' + name.replace('"', '""') + '"')


def literal(value: object) -> str:
    match value:
        case Sql():
            return value
        case Relation():
            return f"({value.sql_query()}\n)"  # it may end in a comment
        case None:
            return "NULL"
        case bool() | int() | float():
            return repr(value)
        case Decimal():
            return f"{value:f}"
        case date():
            return f"DATE '{value}'"
        case str() | Path():
            return "'" + str(value).replace("'", "''") + "'"
        case Mapping():
            return "{" + ", ".join(f"{literal(k)}: {literal(v)}" for k, v in value.items()) + "}"
        case list() | tuple() | range():
            return "[" + ", ".join(map(literal, value)) + "]"
        case jinja2.Undefined():
            return str(value)  # raises, with the missing name
    raise TypeError(f"{type(value).__name__} has no SQL form")


def parquet_scan(paths: Iterable[Path], same_columns: bool = True) -> Sql:
    # A path is only a name: "[" is no pattern and "a=b" is no column.
    patterns = literal([glob.escape(str(path)) for path in paths])
    return Sql(
        f"read_parquet({patterns}, hive_partitioning = false, union_by_name = {not same_columns})"
    )


_TEMPLATES = jinja2.Environment(
    loader=jinja2.FileSystemLoader(PACKAGE),
    undefined=jinja2.StrictUndefined,
    finalize=literal,
    trim_blocks=True,
    lstrip_blocks=True,
    keep_trailing_newline=True,
)
_TEMPLATES.filters["name"] = identifier
_inline_template = cache(_TEMPLATES.from_string)


def render_file(file: str, values: Mapping[str, object]) -> str:
    """`file` is named by its path in the package."""
    return _TEMPLATES.get_template(file).render(values)


def render(template: str, values: Mapping[str, object]) -> str:
    return _inline_template(template).render(values)


@cache
def macros() -> str:
    """Each package has its own `macros.sql`, and may build on those of `core` and `sources`."""
    files = sorted(
        PACKAGE.glob("*/macros.sql"),
        key=lambda file: (file.parent.name != "core", file.parent.name != "sources", file),
    )
    return "\n".join(file.read_text("utf-8") for file in files)
