"""Authors' names. A surname is told from given names only where the writing shows which it is."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

from oca_assets.imports.sources.values import distinct, parts, text
from oca_assets.schema.import_records import Affiliation, Author
from oca_assets.sources.titles import normal_title

_NOBODY = re.compile(r"(?i)\[?(?:anonymous|anon\.?|no author.*|et al\.?|others)\]?,?")
_INITIALS = re.compile(r"(?:-?[^\W\d_]\.)+[^\W\d_]?|[^\W\d_]{1,3}|[^\W\d_]-[^\W\d_]\.?")
_SUFFIX = re.compile(r"(?:Jr|Sr|II|III|IV|2nd|3rd)\.?")
# After an initial's full stop, a word that is no initial: "Adeli K.Lewis G. F."
_RUN_TOGETHER = re.compile(r"(?<=[\s.-][^\W\d_]\.)(?=[^\W\d_][\w'’])")


def author(
    printed: object, family: object = None, given: object = None, **more: Any
) -> Author | None:
    """None for a blank, or for a placeholder such as `[Anonymous]`."""
    name, last, first = text(printed), text(family), text(given)
    if name and not last:
        last, first = _family_and_given(name)
    name = ", ".join(filter(None, (last, first))) if last else name or first
    if not name or _NOBODY.fullmatch(name):
        return None
    return Author(name, last, first if last else None, **more)


def typed_author(typed: object, **more: Any) -> Author | None:
    """A name as its bearer typed it. In "Wei LI" the capitals are a surname, not initials."""
    name = text(typed) or ""
    if re.fullmatch(r"[^,]+ [^\W\d_]{2,3}", name):
        return Author(name, **more)
    return author(name, **more)


def group_author(printed: object, **more: Any) -> Author | None:
    name = text(printed)
    return Author(name, **more) if name else None


def present(authors: Iterable[Author | None]) -> tuple[Author, ...]:
    """Namesakes stay: two authors of one work can have the same name."""
    return tuple(filter(None, authors))


def untied(
    affiliations: Iterable[Affiliation], authors: Iterable[Author]
) -> tuple[Affiliation, ...]:
    tied = {affiliation for each in authors for affiliation in each.affiliations}
    return distinct(affiliation for affiliation in affiliations if affiliation not in tied)


def split_names(cell: str) -> list[str]:
    """The names in a list, in any of the ways that reference managers write one."""
    if ";" in cell or "|" in cell:
        return parts(cell.replace("|", ";"))
    pieces = re.split(r",? (?:and|&) ", cell)
    if len(pieces) == 1:
        pieces = _RUN_TOGETHER.split(cell)
    return [name for piece in pieces for name in _split_at_commas(piece)]


def with_identifiers(
    authors: Sequence[Author], claims: Iterable[tuple[str, str]], scheme: str
) -> tuple[Author, ...]:
    """Each claim is a name, in its own spelling, and an id. It must fit one author alone."""
    by_family = defaultdict(list)
    for index, each in enumerate(authors):
        by_family[normal_title(each.family or each.name)].append(index)
    found = defaultdict(set)
    for name, identifier in claims:
        family, given = _family_and_given(name)
        indexes = by_family[normal_title(family or name)]
        same = [p for p in indexes if normal_title(authors[p].name) == normal_title(name)]
        fitting = same or [p for p in indexes if _may_be_same(authors[p].given, given)]
        if len(fitting) == 1:
            found[fitting[0]].add(identifier)
    known = list(authors)
    for index, values in found.items():
        each = known[index]
        if scheme != "orcid":
            more = {f"{scheme}:{value}" for value in values}
            known[index] = replace(each, ids=tuple(sorted({*each.ids, *more})))
        elif len(values) == 1 and not any(other.orcid in values for other in known):
            known[index] = replace(each, orcid=each.orcid or min(values))
    return tuple(known)


def _are_initials(words: str) -> bool:
    return words.isupper() and all(_INITIALS.fullmatch(word) for word in words.split())


def _family_and_given(name: str) -> tuple[str | None, str | None]:
    family, comma, given = name.partition(",")
    if comma:
        return family.strip() or None, given.strip(" ,") or None
    words = name.split()
    end = len(words)
    while end > 1 and _are_initials(words[end - 1]):
        end -= 1
    # "Powell WW" ends in initials, but "WEI LI" need not.
    initials = " ".join(words[end:])
    if initials and ("." in initials or len(initials) == 1 or not name.isupper()):
        return " ".join(words[:end]), initials
    return None, None


def _split_at_commas(names: str) -> list[str]:
    pieces: list[str] = []
    for piece in filter(None, map(str.strip, names.split(","))):
        lacks_given = pieces and not _family_and_given(pieces[-1])[0]
        if (lacks_given and _are_initials(piece)) or (pieces and _SUFFIX.fullmatch(piece)):
            pieces[-1] += f", {piece}"
        else:
            pieces.append(piece)
    if len(pieces) % 2 or not pieces or _family_and_given(pieces[0])[0]:
        return pieces
    # "Sanchez del Rio, Jose Maria" and "Doe, Jane, Roe, Richard", but not "Jane Doe, Xin Li, ..."
    if len(pieces) == 2 or any(" " not in piece for piece in pieces):
        return [", ".join(pieces[start : start + 2]) for start in range(0, len(pieces), 2)]
    return pieces


def _may_be_same(given: str | None, other: str | None) -> bool:
    if not given or not other:
        return False
    first, second = (normal_title(name.split()[0]) for name in (given, other))
    if _are_initials(given.split()[0]) or _are_initials(other.split()[0]):
        return first[:1] == second[:1]
    return first == second
