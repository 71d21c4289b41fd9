"""Which journals an evaluation lists: those of some collections, some countries or a list."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from oca_assets.core.database import Database, Relation
from oca_assets.core.errors import InputError, OcaError
from oca_assets.core.sql import literal
from oca_assets.core.text import short, suggestion, years_text
from oca_assets.publishing.evaluation.evaluation import Choice, UnmatchedLine
from oca_assets.publishing.evaluation.period import Period
from oca_assets.publishing.words import Phrase
from oca_assets.sources.countries import country_code, country_names
from oca_assets.sources.journal_list import CATEGORY, JournalList, ListedLine
from oca_assets.sources.titles import normal_title

_CATEGORIES = {
    **dict.fromkeys(("journal_id", "category_id", "category_openalex_id"), "VARCHAR"),
    "is_main_category": "INTEGER",
    "publications_in_category_count": "BIGINT",
    "publications_in_category_pct": "DOUBLE",
}


@dataclass(frozen=True)
class Named:
    """The journals that a list names."""

    lines: dict[str, list[ListedLine]]  # by `journal_key`
    unmatched: list[UnmatchedLine]


def find_collections(typed: Sequence[str]) -> list[str]:
    return sorted({code for text in typed for code in text.lower().replace(",", " ").split()})


def find_countries(typed: Sequence[str]) -> list[str]:
    """From codes or names."""
    for text in typed:
        if country_code(text) not in country_names():
            raise OcaError(f"{text!r} is no country; give its code, such as BR, or its name")
    return sorted(set(map(country_code, typed)))


def chosen_journals(
    period: Period, known: Relation, choice: Choice, named: Named | None
) -> Relation:
    """Those of `known` that are in any of the collections, of any of the countries, and named."""
    db, chosen = period.results.db, known
    if choice.collections:
        (codes,) = db.row("SELECT as_set(flatten(list(collections))) FROM {{ rows }}", rows=known)
        for code in sorted(set(choice.collections) - set(codes)):
            advice = suggestion(code, filter(None, codes)) if any(codes) else "nor of any other"
            cause = f"has no journal of the collection {code} in {years_text(period.years)}"
            raise InputError(period.results.home, f"{cause}; {advice}")
        chosen = chosen.filter(f"list_has_any(collections, {literal(choice.collections)})")
    if choice.countries:
        db.define(country_code)
        chosen = chosen.filter(f"country_code(country) IN {literal(choice.countries)}")
    if named:
        keys = db.from_records(({"journal_key": k} for k in named.lines), {"journal_key": "TEXT"})
        chosen = chosen.join(keys, "journal_key", "semi")
    return db.store(chosen)


def name_journals(db: Database, known: Relation, listed: JournalList) -> Named:
    """An id goes before an ISSN, and a journal with articles in the period before one without."""
    names = {name for line in listed.lines for name in (*line.ids, *line.issns)}
    journals = defaultdict(list)
    for name, *journal in db.sql(
        "SELECT name, standing, journal_key, title"
        " FROM (SELECT *, unnest(ids || journal_issns) AS name FROM {{ known }})"
        " SEMI JOIN {{ names }} USING (name)",
        known=known,
        names=db.from_records(({"name": name} for name in names), {"name": "TEXT"}),
    ).fetchall():
        journals[name].append(tuple(journal))
    named = Named(defaultdict(list), [])
    for line in listed.lines:
        by_id, by_issn = ({j for n in own for j in journals[n]} for own in (line.ids, line.issns))
        best = min((standing for standing, _, _ in by_issn), default=0)
        found = sorted(by_id or {journal for journal in by_issn if journal[0] == best}, key=str)
        for _, key, _ in found:
            named.lines[key].append(line)
        if len(found) != 1:
            titles = ", ".join(f"{short(title)} ({short(key)})" for _, key, title in found)
            why = "several" if found else "unknown" if line.ids or line.issns else "unreadable"
            cause = Phrase(f"lines.{why}", {"count": len(found), "names": titles})
            named.unmatched.append(UnmatchedLine(line.number, line.text, cause))
    if not named.lines:
        first = named.unmatched[0]
        cause_ = f"names no journal of this home; of line {first.number}, {first.reason}"
        raise InputError(listed.path, cause_)
    return named


def category_key(line: ListedLine) -> str | None:
    """Categories compare as titles do."""
    return normal_title(line.cells.get(CATEGORY, "")) or None


def own_categories(db: Database, listed: JournalList, named: Named) -> Relation:
    """As `journal_categories` gives them, with `category_key` in place of OpenAlex's id."""
    names = {category_key(line): line.cells[CATEGORY] or None for line in reversed(listed.lines)}
    rows = []
    for journal, lines in named.lines.items():
        keys = list(dict.fromkeys(map(category_key, lines)))
        keys = [key for key in keys if key or len(keys) == 1]
        rows += [
            {"journal_id": journal, "category_id": names[key], "category_openalex_id": key}
            | {"is_main_category": int(key == keys[0])}
            for key in keys
        ]
    return db.from_records(rows, _CATEGORIES)


def passed_through(lines: Sequence[ListedLine], name: str) -> str | None:
    """One column of a journal's lines. Where they differ, each line's value is kept, in order."""
    distinct = dict.fromkeys(tuple(line.cells.items()) for line in lines)
    values = [dict(cells)[name] for cells in distinct]
    return "; ".join(values if len(set(values)) > 1 else values[:1]) or None
