"""What databases add to a work's own words, and must not reach an item."""

import re
from dataclasses import replace

from oca_assets.imports.sources.values import distinct, letters, text
from oca_assets.schema.import_records import Affiliation, Author, Record
from oca_assets.sources.titles import normal_title

_EMAIL = re.compile(
    r"[\s,;]*[(<\[]?(?i:(?:e-?mail|electronic)(?: address(?:es)?)?:\s*|mailto:)?"
    r"(?<![\w.+-])[\w.+'-]+@[\w-]+(?:\.[\w-]+)*\.(?:[a-z]{2,}|[A-Z]{2,})\b[)>\]]?"
)
_VENDORS_NOTE = re.compile(
    r"(?i)\s*(?:[\[(]abstract (?:from|by) (?:the )?(?:author|publisher)s?[\])]"
    r"|\[no abstract available\]|\(psyc\w+ database record.*"
    r"|copyright of .{1,300}? is the property.*"
    r"|this article is protected by copyright.*)"
)
_SIGN = r"(?:(?:Crown )?Copyright:? ?(?:©|\([Cc]\))?|©|\([Cc]\))"
# After a sentence or before a year, unlike the sign of "Matlab©" and the "(c)" of a list.
_LAST_LINE = re.compile(
    rf"(?:(?<=[.!?)\]\"”])\s*(?:(?:Crown )?Copyright:? ?(?:©|\([Cc]\))|©"
    rf"|{_SIGN} ?(?=[12]\d{{3}}[ ,.-]*(?:[A-Z\d]|by |$))|All rights reserved"
    r"|Published by (?=Elsevier|Oxford|Wiley|BMJ))"
    r"|\s(?:Copyright )?© ?(?=[12]\d{3}\b)).{0,700}$"
)
_FIRST_LINE = re.compile(
    rf"^{_SIGN} ?(?:[12]\d{{3}}|The Author)(?:.{{0,200}}?All rights reserved\.?"
    r"|.{0,200}?(?:B\.V\.|Ltd\.?|(?<=[a-z)\d]{2})\.)(?=\s*[A-Z])|.{0,200}$)\s*"
)
_CONTACT = re.compile(r"(?i)[\s.;,]*\b(?:available from|tel|fax|e-mail|web site):.*")
_IN_BRACKETS = re.compile(r"(.*?\S)(;\s*|\.?\s+)\[([^\[\]]+)\]\.?")
_NO_TRANSLATION = re.compile(
    r"(?i)\d{4}|^(?:version|erratum|retract|withdraw|correct|published|see |comment|article in"
    r"|in [a-z]+$|includes|formula|part\b)"
)
_SHORTEST_TRANSLATION = 25
_LONGEST_NUMBER = 100
_RETRACTED_TYPE = re.compile(r"(?i)\b(?:retracted|withdrawn)\b")
_RETRACTED_TITLE = re.compile(
    r"(?i)^\W*(?:retracted|withdrawn)(?: article| chapter)?\s*[:\]]|[(\[](?:retracted|withdrawn)"
    r"(?: article| publication)?\s*(?:[.)\]]|in\b)"
)


def tidy(record: Record) -> Record:
    title, others = _titles(without_emails(record.title), record.other_titles)
    is_retracted = _RETRACTED_TYPE.search(record.type or "") or _RETRACTED_TITLE.search(title or "")
    return replace(
        record,
        title=title,
        other_titles=tuple(
            o for o in others if normal_title(o) != normal_title(record.journal or "")
        ),
        authors=tuple(filter(None, map(_author, record.authors))),
        affiliations=_affiliations(record.affiliations),
        journal=without_emails(record.journal),
        volume=_number(record.volume),
        issue=_number(record.issue),
        pages=_number(record.pages),
        publisher=without_emails(record.publisher and _CONTACT.sub("", record.publisher)),
        abstract=_abstract(record.abstract),
        keywords=distinct(map(without_emails, record.keywords)),
        funders=distinct(map(without_emails, record.funders)),
        is_retracted=record.is_retracted or bool(is_retracted),
    )


def without_emails(written: str | None) -> str | None:
    if not written or "@" not in written:
        return written or None
    return text(_EMAIL.sub("", written).replace("..", ".").strip(" ,;"))


def _number(written: str | None) -> str | None:
    """Embase's addresses come back from some screening tools as the issue."""
    return without_emails(written) if len(written or "") <= _LONGEST_NUMBER else None


def _author(author: Author) -> Author | None:
    if "@" not in author.name + "".join(each.name or "" for each in author.affiliations):
        return author
    name, family, given = map(without_emails, (author.name, author.family, author.given))
    places = _affiliations(author.affiliations)
    return (
        replace(author, name=name, family=family, given=given, affiliations=places)
        if name
        else None
    )


def _affiliations(listed: tuple[Affiliation, ...]) -> tuple[Affiliation, ...]:
    tidied = (Affiliation(without_emails(each.name), each.ids) for each in listed)
    return distinct(each for each in tidied if each.name or each.ids)


def _abstract(written: str | None) -> str | None:
    # Zoological Record spells the sign out.
    own = _VENDORS_NOTE.sub("", without_emails(written) or "").replace("[copyright]", "©")
    return text(_LAST_LINE.sub("", _FIRST_LINE.sub("", own)))


def _titles(title: str | None, others: tuple[str, ...]) -> tuple[str | None, tuple[str, ...]]:
    """Scopus writes "Title; [Translation]". PubMed puts a title in brackets if it translated it."""
    if title and (whole := re.fullmatch(r"\[([^\[\]]+)\]\.?", title)):
        title, others = (others[0], (whole[1], *others[1:])) if others else (whole[1], ())
    while title and "[" in title and (found := _IN_BRACKETS.fullmatch(title)):
        note = found[3]
        is_phrase = letters(note) >= _SHORTEST_TRANSLATION and (
            note.count(" ") > 1 or not note.isascii()
        )
        if not (found[2].startswith(";") or (is_phrase and not _NO_TRANSLATION.search(note))):
            break
        title, others = found[1], (note, *others)
    others = distinct(map(without_emails, others))
    return title, tuple(each for each in others if normal_title(each) != normal_title(title or ""))
