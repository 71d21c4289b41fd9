"""The values that the method needs, from one ArticleMeta document."""

import ast
import json
import re
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

import bson
import pyarrow as pa
from bson.raw_bson import RawBSONDocument

from oca_assets.sources.articlemeta import editorial
from oca_assets.sources.articlemeta.document_types import NOT_RESEARCH, NOTICES, document_type
from oca_assets.sources.articlemeta.isis import entries, first, texts
from oca_assets.sources.titles import normal_title, plain_title

_ARTICLE_TAGS = (
    *("v880", "v881", "v992", "v65", "v223", "v237", "v337", "doi"),
    *("v12", "v40", "v601", "v71"),
)
_ISSN_TAGS = ("v400", "v435", "v935")
# What a live database is asked for: a small part of a document.
FIELDS = (
    *("code", "collection", "publication_year", "doi", "document_type", "code_title", "fulltexts"),
    *(f"article.{tag}" for tag in _ARTICLE_TAGS),
    *(f"title.{tag}" for tag in ("v100", "v310", "v992", *_ISSN_TAGS)),
    *editorial.FIELDS,
)

_PLAIN_BSON: bson.CodecOptions[dict[str, Any]] = bson.CodecOptions(
    unicode_decode_error_handler="replace",
    datetime_conversion=bson.DatetimeConversion.DATETIME_AUTO,
)
# Raw documents decode a field when it is asked for, so references and full texts never are.
RAW_BSON = _PLAIN_BSON.with_options(document_class=RawBSONDocument)

_TEXTS = pa.list_(pa.string())
RECORD = pa.schema(
    {
        "position": pa.int64(),
        "rejection": pa.string(),
        "pid": pa.string(),
        "earlier_pids": _TEXTS,
        "collection": pa.string(),
        "publication_year": pa.int32(),
        "main_dois": _TEXTS,
        "language_dois": pa.list_(pa.struct({"l": pa.string(), "d": pa.string()})),
        "title": pa.string(),
        "titles": _TEXTS,
        "language": pa.string(),
        "languages": _TEXTS,
        "document_type": pa.string(),
        "non_research_type": pa.string(),
        "is_notice": pa.bool_(),
        "journal_title": pa.string(),
        "journal_name": pa.string(),  # the title, normalised
        "journal_issns": pa.string(),
        "journal_country": pa.string(),
        **editorial.COLUMNS,
    }
)


class BadRecord(ValueError):
    pass


def extract(document: object, with_editorial: bool = True) -> dict[str, Any]:
    """A row of `RECORD`. DOIs and ISSNs are still as they were typed."""
    if not isinstance(document, Mapping):
        raise BadRecord("not an object")
    article = _isis_record(document, "article")
    if "article" in article:  # some dumps wrap the whole document once more
        document = {**article, **{k: v for k, v in document.items() if k != "article"}}
        article = _isis_record(document, "article")
    journal = _isis_record(document, "title")

    pid = first(article.get("v880"), document.get("code"))
    if not pid:
        raise BadRecord("no PID (article.v880 or code)")
    dates = texts(document.get("publication_year"), article.get("v65"), article.get("v223"))
    year = next((int(text[:4]) for text in dates if re.match(r"[12][0-9]{3}", text)), None)
    if year is None:
        raise BadRecord(f"{pid[:40]} has no year (publication_year, article.v65 or v223)")

    titles = [title for entry in entries(article.get("v12")) if (title := _title(entry))]
    kind = document_type(
        _lower(first(document.get("document_type"))), _lower(first(article.get("v71")))
    )
    original = _language_codes(article.get("v40"))[:1]
    translated = _language_codes(article.get("v601"), _full_text_languages(document))
    country = first(journal.get("v310"))
    journal_title, journal_name = _journal_names(first(journal.get("v100")))
    return {
        "pid": pid.upper(),
        "earlier_pids": [text.upper() for text in texts(article.get("v881"))],
        "collection": _lower(
            first(document.get("collection"), article.get("v992"), journal.get("v992"))
        ),
        "publication_year": year,
        "main_dois": texts(article.get("v237"), document.get("doi"), article.get("doi")),
        "language_dois": [
            {"l": first(entry.get("l")), "d": first(entry.get("d"), entry.get("_"))}
            for entry in entries(article.get("v337"))
            if isinstance(entry, dict)
        ],
        "title": plain_title(titles[0]) if titles else None,
        "titles": sorted({normal_title(title) for title in titles} - {""}),
        "language": original[0] if original else None,
        "languages": sorted({*original, *translated}),
        "document_type": kind,
        "non_research_type": NOT_RESEARCH.get(kind or ""),
        "is_notice": kind in NOTICES,
        "journal_title": journal_title,
        "journal_name": journal_name,
        "journal_issns": " ".join(
            texts(*(journal.get(tag) for tag in _ISSN_TAGS), document.get("code_title"))
        ),
        "journal_country": country and country.upper(),
        **(editorial.extract(article, journal) if with_editorial else {}),
    }


@lru_cache(1 << 13)  # a dump has few journals
def _journal_names(title: str | None) -> tuple[str | None, str | None]:
    """As it is shown, and as it compares."""
    return title and plain_title(title), normal_title(title or "") or None


def _isis_record(document: Mapping[str, Any], key: str) -> Mapping[str, Any]:
    value = document.get(key) or {}
    if isinstance(value, RawBSONDocument):  # at once is several times faster than tag by tag
        return bson.decode(value.raw, _PLAIN_BSON)
    if isinstance(value, str):
        try:
            value = json.loads(value)
        except ValueError:
            try:
                value = ast.literal_eval(value)  # builds constants only; it runs nothing
            except (ValueError, SyntaxError, TypeError, MemoryError):
                raise BadRecord(f"{key} is neither JSON nor a Python literal") from None
    if not isinstance(value, Mapping):
        raise BadRecord(f"{key} is not an object")
    return value


def _full_text_languages(document: Mapping[str, Any]) -> list[str]:
    full_texts = document.get("fulltexts")
    if not isinstance(full_texts, Mapping):
        return []
    by_format = (full_texts.get("html"), full_texts.get("pdf"))
    return [language for urls in by_format if isinstance(urls, Mapping) for language in urls]


def _language_codes(*values: object) -> list[str]:
    """ISO 639-1 codes, as OpenAlex has them: `pt-BR` is `pt`, and no second language."""
    matches = (re.fullmatch(r"([a-z]{2})([-_].*)?", text.lower()) for text in texts(*values))
    return [match[1] for match in matches if match]


def _title(entry: object) -> str | None:
    return first(entry, entry.get("t") if isinstance(entry, dict) else None)


def _lower(text: str | None) -> str | None:
    return text and text.lower()
