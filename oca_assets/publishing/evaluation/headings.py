"""How the workbooks head and show an evaluation's columns."""

from collections.abc import Mapping
from typing import Any

from oca_assets.indicators.scoring import has_width
from oca_assets.publishing import sheets
from oca_assets.publishing.citation import Citation
from oca_assets.publishing.sheets import BOLD, GREY, Shown
from oca_assets.publishing.words import Words
from oca_assets.schema.profiles import MEASURES

# The columns whose heading is a term of the report.
_TERMS = {
    "journal_title": "journal",
    "category": "category",
    "publication_year": "year",
    "verdict": "quartile",
    "quartile": "quartile",
    "rank": "rank",
    "mncs": "mncs",
    "coverage_pct": "coverage",
    "citations": "span",
    "reason": "reason",
    "retracted_count": "retracted",
}
_IN_ANY_LANGUAGE = {"journal_issn": "ISSN", "doi": "DOI"}


def heading(words: Words, key: str, year: object = "") -> str:
    """A column that has none goes by its name."""
    if key in words.own["headings"]:
        return words(f"headings.{key}", year=str(year))
    if key in _TERMS:
        return str(words.report[_TERMS[key]])
    return str(words.report["indicators"].get(key) or _IN_ANY_LANGUAGE.get(key, key))


def footer(words: Words, citation: Citation) -> str:
    """So that a printed page names its results too."""
    return f"{citation.id}    {words('page')}"


def on_one_line(text: str) -> str:
    return text.replace("-\n", "-").replace("\n", " ").strip()


def number_format(key: str) -> str:
    if "pct" in key:
        return sheets.SHARE
    is_whole = key.endswith("_count") or key.startswith(
        ("median_", "rank", "quartile", "is_", "h5")
    )
    return sheets.COUNT if is_whole else "0" if key.endswith("_year") else sheets.SCORE


def column(words: Words, key: str, width: float, **more: Any) -> Shown:
    return Shown(key, heading(words, key), width, **more)


def figure(words: Words, key: str, width: float, look: sheets.Look | None = None) -> Shown:
    return Shown(key, heading(words, key), width, number_format(key), look or {})


def scores(words: Words) -> list[Shown]:
    """MNCS and the top share, each with its interval."""
    return [
        figure(words, name + end, width, GREY if end else BOLD)
        for name, width in (("mncs", 6.5), ("pp_top_10pct", 7.5))
        for end in ("", "_lower", "_upper")
    ]


def with_shown_intervals(row: dict[str, Any]) -> dict[str, Any]:
    ends = [(f"{score}_lower", f"{score}_upper") for score in ("mncs", "pp_top_10pct")]
    return row | {end: None for own in ends if not has_width(*map(row.get, own)) for end in own}


def based_on(words: Words, key: str, row: Mapping[str, Any]) -> str | None:
    """What a journal's figure is taken over, so that a part never passes for the whole."""
    base = (
        "journal_publications_count"
        if key.startswith(("mncs", "pp_", "rank", "quartile"))
        else MEASURES.get(key)
    )
    if base is None or (count := row.get(base)) is None:
        return None
    if base.startswith("articles_with") and max(count, 1) < row["articles_count"]:
        return words("bases.some_articles", count=count, articles=row["articles_count"])
    return words(f"bases.{base if base in words.own['bases'] else 'articles_count'}", count=count)
