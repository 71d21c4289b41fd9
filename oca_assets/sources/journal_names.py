"""How people's lists name journals: by ISSN or by id, as typed and as spreadsheets spoil them."""

import re

from oca_assets.sources.sheets import snake_case

WANTED = "a column for the ISSN or for journal_id"

_ID = re.compile(
    r"(?i)(?:(?:https?://)?(?:api\.)?openalex\.org/(?:sources/)?|\b)S([0-9]{1,18})\b/?"
)
_ID_HEADINGS = ("journal_id", "openalex_id", "openalex", "id_openalex", "openalex_source_id")
_ISSN_WORD = re.compile(r"[ep]?issn[sl]?[0-9]?")
# The other words of a heading of ISSNs. A title above the header has yet others.
_BESIDE_ISSN = {
    *("e", "p", "l", "1", "2", "3", "journal", "periodico", "revista", "do", "da", "de", "la"),
    *("print", "impresso", "impreso", "online", "on", "line", "en", "linea", "digital", "version"),
    *("electronic", "eletronico", "electronico", "linking", "scielo", "or", "ou", "o", "id"),
}
_ISSN = re.compile(r"(?<![0-9])([0-9]{4})(?: ?[-‐‑‒–—−._] ?| )?([0-9]{3}[0-9X])(?![0-9])")
_NUMBER = re.compile(r"([0-9]{1,3}(?:[., ][0-9]{3}){1,2}|[0-9]{1,8})(?:[.,]0{1,2})?")
_DATES = (
    re.compile(r"(?P<year>[0-9]{4})-(?P<month>[0-9]{2})-01"),
    re.compile(r"0?1/(?P<month>[0-9]{1,2})/(?P<year>[0-9]{4})"),
    re.compile(r"(?P<month>[0-9]{1,2})/0?1/(?P<year>[0-9]{4})"),
)


def is_id_heading(heading: str) -> bool:
    return snake_case(heading) in _ID_HEADINGS


def is_issn_heading(heading: str) -> bool:
    others = [word for word in snake_case(heading).split("_") if not _ISSN_WORD.fullmatch(word)]
    return mentions_issn(heading) and set(others) <= _BESIDE_ISSN


def mentions_issn(heading: str) -> bool:
    return any(map(_ISSN_WORD.fullmatch, snake_case(heading).split("_")))


def journal_id(text: str) -> str | None:
    """From a cell that holds one id and nothing else."""
    match = _ID.fullmatch(text)
    return match and f"https://openalex.org/S{int(match[1])}"


def ids_in(text: str) -> list[str]:
    return [f"https://openalex.org/S{int(number)}" for number in _ID.findall(text)]


def issns_in(text: str) -> list[str]:
    """Those of one cell, each as 1234-567X."""
    text = _ID.sub(" ", text).upper()
    if number := _NUMBER.fullmatch(text.lstrip("'")):
        return _padded([re.sub("[., ]", "", number[1])])
    if date := next(filter(None, (form.fullmatch(text) for form in _DATES)), None):
        # A spreadsheet takes 0001-3765 for January of 3765.
        month = date["month"].zfill(4)
        return list(filter(_checks, (f"{month}-{date['year']}", f"{date['year']}-{month}")))
    whole = [f"{first}-{second}" for first, second in _ISSN.findall(text)]
    rest = _ISSN.sub(" ", text)
    is_list_of_numbers = re.fullmatch(r"[0-9X,;|. ]*", rest)
    return whole + (
        _padded(re.findall(r"\b[0-9]{3,6}[0-9X]\b", rest)) if is_list_of_numbers else []
    )


def _padded(numbers: list[str]) -> list[str]:
    """As a number, an ISSN loses its leading zeros."""
    digits = (number.zfill(8) for number in numbers if number.strip("0") and len(number) <= 8)
    return [f"{each[:4]}-{each[4:]}" for each in digits]


def _checks(issn: str) -> bool:
    digits = issn.replace("-", "")
    return sum(int(digit) * (8 - at) for at, digit in enumerate(digits)) % 11 == 0
