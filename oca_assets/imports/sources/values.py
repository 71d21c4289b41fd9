"""A record's values, from the many forms in which sources write them."""

import re
import unicodedata
from calendar import monthrange
from collections.abc import Iterable
from functools import cache
from typing import Any, TypeVar

from oca_assets.sources.titles import plain_title

T = TypeVar("T")

_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufeff\ufffe\uffff]")
_BLOCK_END = re.compile(r"(?i)</(?:jats:)?(?:p|title|div|li|h[1-6])>|<br\s*/?>")
_SYLLABLE = re.compile("[\u3040-\u9fff\uac00-\ud7af]")
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")


def text(value: object) -> str | None:
    """On one line, and None if blank. Some sources send text that is all digits as a number."""
    if value is None:
        return None
    if isinstance(value, dict | list):
        raise TypeError("a structure stands where text should")
    written = str(value)
    if not written.isprintable():
        written = _UNPRINTABLE.sub(" ", written)
    return " ".join(unicodedata.normalize("NFC", written).split()) or None


def prose(value: object) -> str | None:
    """A title or an abstract, without its markup."""
    written = text(value)
    return written and text(plain_title(_BLOCK_END.sub(" ", written)))


def listed(value: Any) -> list[Any]:
    """Some sources send a list of one as its bare element."""
    return value if isinstance(value, list) else [] if value in (None, "") else [value]


def at(value: Any, *path: str) -> Any:
    """What is at the end of a path into JSON, or None."""
    for key in path:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def distinct(values: Iterable[T | None]) -> tuple[T, ...]:
    return tuple(dict.fromkeys(value for value in values if value))


def texts(values: Iterable[object]) -> tuple[str, ...]:
    return distinct(map(text, values))


def parts(value: str | None) -> list[str]:
    """The items of a list that is written with semicolons."""
    return [part for each in (value or "").split(";") if (part := each.strip())]


def funder(name: object, grants: object = None) -> str | None:
    """As Web of Science writes one: "Name [grant, grant]"."""
    numbers = ", ".join(each for each in texts(listed(grants)) if each != "undefined")
    return prose(name) and f"{prose(name)} [{numbers}]".removesuffix(" []")


def open_access(is_open: object) -> str | None:
    return None if is_open is None else "open" if is_open else "closed"


def letters(written: str) -> int:
    """Its length, where an ideograph or a syllable says as much as three letters."""
    return len(written) + (0 if written.isascii() else 2 * len(_SYLLABLE.findall(written)))


def ids(**by_scheme: object) -> tuple[str, ...]:
    return tuple(
        f"{scheme}:{found}" for scheme, value in by_scheme.items() if (found := text(value))
    )


def pmid(value: object) -> str | None:
    """An id joins records by itself, so a 0, a dash or a rounded 3.1E+07 must not pass for one."""
    found = re.fullmatch(
        r"(?i)(?:(?:pmid|pubmed|medline):? ?|\S*pubmed\S*/)?([1-9][0-9]*)(?:\.0|/)?",
        text(value) or "",
    )
    return found[1] if found else None


def last_step(url: object) -> str | None:
    """The id that a ROR, OpenAlex or PubMed URL ends in."""
    return (text(url) or "").rstrip("/").rpartition("/")[2] or None


def orcid(value: object) -> str | None:
    found = re.search(r"\b(?:[0-9]{4}-){3}[0-9]{3}[0-9X]\b", str(value).upper())
    return found[0] if found else None


def year(value: object) -> int | None:
    # A spreadsheet may have formatted it as a number: 2,020.
    written = re.sub(
        r"^([12])[,.' ]([0-9]{3})$", r"\1\2", unicodedata.normalize("NFKC", str(value))
    )
    found = re.search(r"(?<![0-9])(?:1[5-9]|20)[0-9]{2}(?![0-9])", written)
    return int(found[0]) if found else None


def iso_date(value: object, in_year: int | None = None) -> str | None:
    """As much as is certain of `2026-03-14`, `2026/03//`, `2026 MAR 14`, or `MAR` in a year."""
    written, known_year = str(value).lower(), in_year or year(value)
    if not known_year or year(value) not in (None, known_year):
        return str(known_year) if known_year else None
    month = day = 0
    if numbers := re.match(r"[0-9]{4}[-/]([0-9]{1,2})\b(?:[-/]([0-9]{1,2}))?", written):
        month, day = int(numbers[1]), int(numbers[2] or 0)
    elif named := re.search(rf"\b({'|'.join(_MONTHS)})[a-z]*\.?(?: ([0-9]{{1,2}})\b)?", written):
        month, day = _MONTHS.index(named[1]) + 1, int(named[2] or 0)
    if not 1 <= month <= 12:
        return str(known_year)
    has_day = 1 <= day <= monthrange(known_year, month)[1]
    return f"{known_year}-{month:02}" + (f"-{day:02}" if has_day else "")


def pages(first: object, last: object = None) -> str | None:
    """`first` may be a whole range. Web of Science writes `+` for "and later pages"."""
    span = re.sub(r"\s*[-\u2010-\u2015]+\s*", "-", f"{text(first) or ''}-{text(last) or ''}")
    return "-".join(end for end in span.split("-") if end not in ("", "+", "&")) or None


def isbns(value: object) -> tuple[str, ...]:
    digits = str(value).upper().replace("-", "")
    return distinct(re.findall(r"\b(?:97[89][0-9]{10}|[0-9]{9}[0-9X])\b", digits))


def language(value: object) -> str | None:
    """ISO 639-1, from a code or an English name. Of several, the first."""
    return _language_code(re.split("[;,_-]", text(value) or "")[0].strip())


@cache
def _language_code(name: str) -> str | None:
    if not name:
        return None
    from pycountry import languages  # slow to load

    fields = {2: ["alpha_2"], 3: ["alpha_3", "bibliographic"]}.get(len(name), ["name"])
    found = (languages.get(**{field: name}) for field in fields)
    return next((each.alpha_2 for each in found if each and hasattr(each, "alpha_2")), None)
