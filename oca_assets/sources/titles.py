"""Titles as they are shown and as they compare."""

import html
import re
import unicodedata

# A tag starts with a letter and holds only attributes, so "p < 0.05" and "a<b, c>d" stay text.
_TAG = re.compile(
    r"""</?[A-Za-z][\w:.-]*(?:\s+[\w:.-]+\s*=\s*(?:"[^"<>]*"|'[^'<>]*'|[^\s<>]+))*\s*/?>|<!\[CDATA\[|\]\]>"""
)
_NOT_LETTER_OR_DIGIT = re.compile(r"[\W_]+")


def plain_title(text: str) -> str:
    # Twice, because markup and entities are often escaped once more: "&amp;lt;i&amp;gt;".
    return " ".join(_TAG.sub("", html.unescape(html.unescape(text))).split())


def normal_title(text: str) -> str:
    # Decomposing splits each accent from its letter, and an accent is neither letter nor digit.
    return _NOT_LETTER_OR_DIGIT.sub("", unicodedata.normalize("NFKD", plain_title(text)).casefold())
