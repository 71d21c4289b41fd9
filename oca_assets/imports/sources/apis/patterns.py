"""The institution's names, in forms that a search language cannot take for its own syntax."""

import re
import unicodedata

from oca_assets.imports.institution import Institution
from oca_assets.schema.import_records import Record
from oca_assets.sources.accents import unaccented


def quoted(name: str) -> str:
    """A phrase for Web of Science or Scopus. Neither has escapes; both know `*`."""
    return '"{}"'.format(" ".join(re.sub(r"[^\w*&'(),./-]", " ", unaccented(name)).split()))


def phrases(name: str) -> list[str]:
    """The runs of whole words in a pattern, for sources that have no wildcard in a phrase."""
    words = " ".join(re.findall(r"[\w*]+(?:['’]\w+)*", unicodedata.normalize("NFC", name)))
    return [run.strip() for run in re.split(r"\S*\*\S*", words) if run.strip()]


def all_phrases(name: str) -> str:
    """In the syntax of Elasticsearch, which OpenAlex and Zenodo pass on. Empty if it has none."""
    found = " AND ".join(f'"{phrase}"' for phrase in phrases(name))
    return found and f"({found})"


def has_wildcard(institution: Institution) -> bool:
    return any("*" in name for name in institution.names)


def may_be_of(institution: Institution, record: Record) -> bool:
    """Whether an affiliation has its ROR id, or every word of one of its names."""
    affiliations = {
        *record.affiliations,
        *(a for each in record.authors for a in each.affiliations),
    }
    patterns = [
        [re.compile(r"\b" + word.replace("*", r"\w*") + r"\b") for word in _words(name)]
        for name in institution.names
    ]
    return any(f"ror:{institution.ror}" in each.ids for each in affiliations) or any(
        all(word.search(address) for word in words)
        for address in (" ".join(_words(each.name or "")) for each in affiliations)
        for words in patterns
    )


def _words(text: str) -> list[str]:
    return re.findall(r"(?:[^\W_]|\*)+", unaccented(text).casefold())
