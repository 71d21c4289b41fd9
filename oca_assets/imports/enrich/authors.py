"""A work's authors, with all that its records say of each, and which of them are ours."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace

from oca_assets.imports.enrich.names import NameIndex, words
from oca_assets.imports.institution import Institution
from oca_assets.schema.import_records import Affiliation, Author, Authorship, Person, Work


def identifiers(one: Author | Person) -> list[str]:
    """The ORCID first."""
    return [*([f"orcid:{one.orcid}"] if one.orcid else []), *one.ids]


def are_told_apart(one: Author | Person, other: Author | Person) -> bool:
    """Only by ORCID: the databases often give one person several ids of their own."""
    return bool(one.orcid and other.orcid and one.orcid != other.orcid)


def author_of(person: Person) -> Author:
    return Author(person.family, person.family, person.given)


def merged_authors(work: Work) -> list[Author]:
    authors = list(work.record.authors)
    for member in work.members:
        if member.authors == work.record.authors:
            continue
        for at, there in _aligned(authors, member.authors).items():
            authors[at] = _merged(authors[at], member.authors[there])
    return authors


def _aligned(ours: Sequence[Author], theirs: Sequence[Author]) -> dict[int, int]:
    """Positions in two lists of one work's authors, where there is no doubt."""
    by_name = NameIndex((author, at) for at, author in enumerate(theirs))
    by_id = {each: at for at, author in enumerate(theirs) for each in identifiers(author)}
    pairs = {}
    for at, author in enumerate(ours):
        found = {by_id[each] for each in identifiers(author) if each in by_id}
        found = found or by_name.find(author)
        found = {there for there in found if not are_told_apart(author, theirs[there])}
        if len(found) == 1:
            pairs[at] = found.pop()
        elif at in found:  # namesakes keep their order
            pairs[at] = at
    claims = Counter(pairs.values())
    return {at: there for at, there in pairs.items() if claims[there] == 1 or at == there}


def _merged(author: Author, other: Author) -> Author:
    is_fuller = other.family and (not author.family or _letters(other) > _letters(author))
    return replace(
        other if is_fuller else author,
        orcid=author.orcid or other.orcid,
        ids=tuple(dict.fromkeys(author.ids + other.ids)),
        affiliations=tuple(dict.fromkeys(author.affiliations + other.affiliations)),
    )


def _letters(author: Author) -> int:
    return len("".join(words(author.given or "")))


class Us:
    """The institution and its staff."""

    def __init__(self, institution: Institution, staff: Sequence[Person]) -> None:
        self._ids = {f"ror:{institution.ror}", *(f"scopus:{n}" for n in institution.scopus_ids)}
        self._names = re.compile(rf"\b(?:{'|'.join(map(_pattern, institution.names))})\b")
        self._has_staff = bool(staff)
        self._by_name = NameIndex((author_of(p), p) for p in staff)
        self._by_part_of_name = NameIndex(
            (Author(part, part, p.given), p) for p in staff for part in words(p.family)
        )
        self._by_id: dict[str, set[Person]] = defaultdict(set)
        for person in staff:
            for each in identifiers(person):
                self._by_id[each].add(person)

    def is_among(self, affiliations: Iterable[Affiliation]) -> bool:
        return any(
            self._ids.intersection(each.ids) or self._names.search(" ".join(words(each.name or "")))
            for each in affiliations
        )

    def authorships(self, work: Work) -> tuple[Authorship, ...]:
        authors = merged_authors(work)
        untied = [each for member in work.members for each in member.affiliations]
        # Where the records do not say who works where, any of the authors may be ours.
        is_open = self.is_among(untied) or not affiliations_of(work)
        found = [self._authorship(author, is_open) for author in authors]
        claims = Counter(each.person for each in found)
        return tuple(
            Authorship(
                each.author,
                self.is_among(each.author.affiliations),
                note="another author of this work fits the same member of staff",
            )
            if each.matched_by == "name" and claims[each.person] > 1
            else each
            for each in found
        )

    def _authorship(self, author: Author, is_open: bool) -> Authorship:
        is_here = self.is_among(author.affiliations)
        for each in identifiers(author):
            people = [p for p in self._by_id.get(each, ()) if not are_told_apart(author, p)]
            if len(people) == 1:
                # A repository also has Person items for co-authors from elsewhere.
                is_staff = people[0].person_id != people[0].uuid
                is_local = is_here or is_staff or not author.affiliations
                return Authorship(author, is_local, people[0], each.partition(":")[0])
        if not (is_here or (is_open and not author.affiliations)):
            return Authorship(author)
        fitting = self._by_name.find(author)
        if fitting:  # half of a double surname makes no match, but it does make a doubt
            fitting |= self._by_part_of_name.find(author)
        people = [p for p in fitting if not are_told_apart(author, p)]
        if len(people) == 1:
            return Authorship(author, True, people[0], "name")
        if people:
            return Authorship(author, is_here, note=f"{len(people)} of the staff have this name")
        note = "not among the staff" if is_here and self._has_staff else None
        return Authorship(author, is_here, note=note)


def affiliations_of(work: Work) -> list[Affiliation]:
    """All that any of its records gives, tied to an author or not."""
    tied = [each for m in work.members for author in m.authors for each in author.affiliations]
    return tied + [each for member in work.members for each in member.affiliations]


def _pattern(name: str) -> str:
    return " ".join(words(name, keeping="*")).replace("*", r"\w*")
