"""Titles as they are shown and as they compare."""

import html
import re

from oca_assets.sources.accents import unaccented

# A tag starts with a letter and holds only attributes, so "p < 0.05" and "a<b, c>d" stay text.
# Nothing that has matched is tried again another way, so an unclosed tag costs only its length.
_VALUE = r"""(?>"[^"<]*+"|'[^'<]*+'|[^\s<>]++)"""
_ATTRIBUTE = rf"[\w:.-]++\s*+=\s*+{_VALUE}"
_TAG = re.compile(
    # An attribute without a value is taken only after one that has a value.
    rf"</?[A-Za-z][\w:.-]*+(?:\s++{_ATTRIBUTE}(?:\s*+(?>{_ATTRIBUTE}|[\w:.-]++))*+)?+\s*+/?>"
    r"|<!--(?:(?!<!--|-->)[\s\S])*+-->|<!\[CDATA\[|\]\]>"
)
_NO_CHARACTER = re.compile(r"&#[0-9]{100,}+;?")  # Python refuses to read a very long number
_NOT_LETTER_OR_DIGIT = re.compile(r"[\W_]+")


def plain_title(text: str) -> str:
    # Twice, because markup and entities are often escaped once more: "&amp;lt;i&amp;gt;".
    for _ in range(2):
        text = html.unescape(_NO_CHARACTER.sub("", text))
    return " ".join(_TAG.sub("", text).split())


def normal_title(text: str) -> str:
    return _NOT_LETTER_OR_DIGIT.sub("", unaccented(plain_title(text)).casefold())
