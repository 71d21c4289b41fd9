"""Rows as documents, with a mapping for every field."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from oca_assets.core.database import Database, Relation
from oca_assets.core.sql import Sql, identifier, literal
from oca_assets.schema.columns import Table
from oca_assets.schema.indicators import JOURNAL_SCORES, METRICS

_SPAN = r"(all_time|window_\d+y)"
_WINDOW = r"(window_\d+y)"
# Where SciELO's site looks for each column. The others keep their names.
_PATHS = (
    ("category_(id|level|openalex_id)", r"category.\1"),
    ("journal_(id|title|issns?|country|publisher)", r"journal.\1"),
    ("scielo_collection", "journal.collections"),
    ("is_journal_multilingual", "classification.indexes.multilingual"),
    ("is_(?!comparable$)(.+)", r"classification.indexes.\1"),
    ("journal_publications_count", "journal_metrics.publications_count"),
    ("journal_citations_total", "journal_metrics.citations.total"),
    (f"citations_{_WINDOW}", r"journal_metrics.citations.\1"),
    ("journal_citations_mean", "journal_metrics.citations.mean.all_time"),
    (f"journal_citations_mean_{_WINDOW}", r"journal_metrics.citations.mean.\1"),
    ("journal_impact_cohort", "journal_metrics.impact_cohort.all_time"),
    (f"journal_impact_cohort_{_WINDOW}", r"journal_metrics.impact_cohort.\1"),
    (rf"top_(\d+)pct_{_SPAN}_(.+)", r"top_percentiles.p\1.\2.\3"),
)
# The site shows one collection for a journal, and the national one says most.
THEMATIC_COLLECTIONS = ("cic", "psi", "rve", "rvt", "spa", "sss")
_TYPES = {
    "INTEGER": "integer",
    "BIGINT": "long",
    "DOUBLE": "double",
    "DATE": "date",
    "TIMESTAMP": "date",
}


def _fields(
    table: Table, rows: Relation, names: Mapping[str, str]
) -> Iterator[tuple[str, str, dict[str, Any]]]:
    """Each column's path, value and mapping."""
    for name, kind in zip(rows.columns, map(str, rows.types), strict=True):
        path, value = name, str(identifier(name))
        mapping: dict[str, Any] = {"type": _TYPES.get(kind, "keyword")}
        if table in (METRICS, JOURNAL_SCORES):
            path = next(
                (m.expand(to) for old, to in _PATHS if (m := re.fullmatch(old, name))), name
            )
            if path in ("journal", "category", "classification"):  # a workbook's own column
                path = f"workbook_{name}"
        if path.startswith("classification."):
            value, mapping = f"{value} = 1", {"type": "boolean"}
        elif path == "journal.collections":
            value = f"[trim(c) FOR c IN string_split({value}, ';')]"
            national = f"[c FOR c IN {value} IF c NOT IN {literal(THEMATIC_COLLECTIONS)}]"
            yield "journal.collection", f"coalesce({national}[1], {value}[1])", mapping
        elif path == "category.id":
            yield "category.name", value, mapping
            if names:
                value = f"coalesce(MAP {literal(names)}[category_openalex_id], {value})"
        elif kind == "TIMESTAMP":
            value = f"strftime({value}, '%Y-%m-%dT%H:%M:%S.%f')"
        elif name == "oa_individual_works":  # can be longer than a keyword may be
            mapping |= {"index": False, "doc_values": False}
        elif name == "title":  # as can a title
            mapping = {"type": "text"}
        elif name in ("journal_title", "entity_name", "partner_name"):
            mapping |= {"fields": {"text": {"type": "text"}}}
        yield path, value, mapping


def _nested(leaves: dict[str, Any], wrap: Any) -> Any:
    """`wrap` applied to each level of the tree that the dotted paths spell."""
    branches: dict[str, Any] = {}
    for path, leaf in leaves.items():
        head, _, rest = path.partition(".")
        if rest:
            branches.setdefault(f"{head}.", {})[rest] = leaf
        else:
            branches[head] = leaf
    return wrap(
        {
            name.removesuffix("."): _nested(inner, wrap) if name.endswith(".") else inner
            for name, inner in branches.items()
        }
    )


def mappings(table: Table, rows: Relation) -> dict[str, Any]:
    leaves = {path: mapping for path, _, mapping in _fields(table, rows, {})}
    # Not strict: years that are carried over can have columns that these rows lack.
    return {"dynamic": False, **_nested(leaves, lambda fields: {"properties": fields})}


def documents(
    db: Database, table: Table, rows: Relation, category_names: Mapping[str, str]
) -> Iterator[tuple[str, str]]:
    """Each row's id and JSON. The id follows from the key, so a retried request adds no copy."""
    leaves = {path: Sql(value) for path, value, _ in _fields(table, rows, category_names)}
    reader = db.sql(
        "SELECT md5(to_json({{ key }})::VARCHAR), to_json({{ document }})::VARCHAR FROM {{ rows }}",
        key={name: identifier(name) for name in table.key},
        document=_nested(leaves, lambda fields: Sql(literal(fields))),
        rows=rows,
    ).to_arrow_reader(2048)
    for batch in reader:
        yield from zip(batch[0].to_pylist(), batch[1].to_pylist(), strict=True)
