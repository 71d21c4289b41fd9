"""Text as people save, type and read it."""

import difflib
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import groupby

import charset_normalizer
from pydantic import ByteSize


def decode_saved(data: bytes) -> str | None:
    """A file in an encoding that editors and spreadsheets save in; None if it is not text."""
    # Bytes that are valid UTF-8 are UTF-8. Judged by looks, short Chinese text loses to cp1252.
    with suppress(UnicodeDecodeError):
        return data.decode("utf-8-sig")
    text = charset_normalizer.from_bytes(
        data, cp_isolation=["utf_16", "cp1252"], threshold=1.0, preemptive_behaviour=False
    ).best()
    return None if text is None else str(text)


def short(value: object) -> str:
    """A value on one line, without OpenAlex's prefix or anything that a terminal would obey."""
    if isinstance(value, list):
        return ", ".join(map(short, value))
    text = "" if value is None else str(value).removeprefix("https://openalex.org/")
    return re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", text)


def suggestion(typed: str, known: Iterable[str], otherwise: str | None = None) -> str:
    """What to tell someone who typed an unknown name: the nearest one, or else all of them."""
    names = sorted(known)
    if nearest := difflib.get_close_matches(typed, names, n=1, cutoff=0.7):
        return f"did you mean {nearest[0]}?"
    return otherwise or f"choose from {', '.join(names)}"


def years_text(years: Iterable[int], from_to: str = "{first} to {last}", last: str = "and") -> str:
    """Such as "2018 to 2021, 2023 and 2024"."""
    parts = []
    for _, run in groupby(enumerate(sorted(years)), lambda pair: pair[1] - pair[0]):
        each = [str(year) for _, year in run]
        parts += [from_to.format(first=each[0], last=each[-1])] if len(each) > 2 else each
    return in_words(parts, last)


def in_words(items: Sequence[str], last: str = "and") -> str:
    """Such as "a, b and c"."""
    return f" {last} ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def size_text(size: float) -> str:
    return ByteSize(size).human_readable(decimal=True, separator=" ")
