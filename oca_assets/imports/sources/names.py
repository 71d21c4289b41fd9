"""Authors' names. A surname is told from given names only where the writing shows which it is."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

from oca_assets.imports.same_name import Fit, NameIndex, best_of, words
from oca_assets.imports.sources.values import distinct, parts, text
from oca_assets.schema.import_records import Affiliation, Author

_NOBODY = re.compile(r"(?i)\[?(?:anonymous|anon\.?|no author.*|et al\.?|others)\]?,?")
_INITIALS = re.compile(r"(?:-?[^\W\d_]\.)+[^\W\d_]?|[^\W\d_]{1,3}|[^\W\d_]-[^\W\d_]\.?")
_SUFFIX = re.compile(r"(?:Jr|Sr|II|III|IV|2nd|3rd)\.?")
# After an initial's full stop, a word that is no initial: "Adeli K.Lewis G. F."
_RUN_TOGETHER = re.compile(r"(?<=[\s.-][^\W\d_]\.)(?=[^\W\d_][\w'’])")
_PREFIX = re.compile(r" (?:Mc|Mac|De|Di|Du|La|Van|Fitz)$")
_DEGREES = re.compile(r"^(?:(?:Prof|Dr|Assoc|Asst|Ing|Mr|Mrs|Ms)\.[ -]*)+")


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


def names_on_a_line(line: str) -> list[str]:
    """A line is meant for one name, which may be a body's. Some producers put all on one."""
    has_several = ";" in line or re.search(r",.+ (?:and|&) .+,", line)
    pieces = [piece.strip() for piece in line.split(",")]
    initialled = [p for p in pieces if p and _are_initials(p.split()[-1]) and not _SUFFIX.match(p)]
    return split_names(line) if has_several or len(initialled) > 1 else [line]


def names_run_together(cell: str) -> list[str]:
    """Springer writes "Dr. Bruno McMockAna Testwood"."""
    names: list[str] = []
    for piece in re.sub(r"(?<=[^\W\d_]{2})(?=[^\W\d_])", _at_capital, cell).split("\n"):
        is_cut = names and (" " not in names[-1] or _PREFIX.search(names[-1]))
        names[-1:] = [names[-1] + piece] if is_cut else [*names[-1:], piece]
    return [_DEGREES.sub("", name) for name in names]


def _at_capital(gap: re.Match[str]) -> str:
    before, after = gap.string[gap.start() - 1], gap.string[gap.start()]
    return "\n" if before.islower() and after.isupper() else ""


def with_identifiers(
    authors: Sequence[Author], claims: Iterable[tuple[str, str]], scheme: str
) -> tuple[Author, ...]:
    """Each claim is a name, in its own spelling, and an id. It must fit one author best."""
    claimed = [(found, value) for name, value in claims if (found := author(name))]
    if not claimed:
        return tuple(authors)
    index = NameIndex((each, at) for at, each in enumerate(authors))
    fits: dict[int, dict[str, Fit]] = defaultdict(dict)
    for name, identifier in claimed:
        fitting = index.fits(name)
        same = [at for at in fitting if words(authors[at].name) == words(name.name)]
        if len(best := same or best_of(fitting)) == 1:
            fits[best[0]][identifier] = fitting[best[0]]
    known = list(authors)
    for at, values in fits.items():
        each, best_ids = known[at], best_of(values)
        if scheme != "orcid":
            more = {f"{scheme}:{value}" for value in best_ids}
            known[at] = replace(each, ids=tuple(sorted({*each.ids, *more})))
        elif len(best_ids) == 1 and not any(other.orcid in best_ids for other in known):
            known[at] = replace(each, orcid=each.orcid or best_ids[0])
    return tuple(known)


def untied_orcids(claims: Iterable[tuple[str, str]], authors: Iterable[Author]) -> tuple[str, ...]:
    tied = {each.orcid for each in authors}
    return distinct(orcid for _, orcid in claims if orcid not in tied)


def _are_initials(words: str) -> bool:
    return words.isupper() and all(_INITIALS.fullmatch(word) for word in words.split())


def _family_and_given(name: str) -> tuple[str | None, str | None]:
    family, comma, given = name.partition(",")
    if comma:
        return family.strip() or None, given.strip(" ,") or None
    words = name.split()
    if len(words) > 2 and _SUFFIX.fullmatch(words[-1]):
        last, first = _family_and_given(" ".join(words[:-1]))
        return last, first and f"{first}, {words[-1]}"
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
