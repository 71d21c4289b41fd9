"""Which of a work's authors are ours, and which members of staff they are.

An identifier shows who an author is. A name does so only beside the institution's address. Without
one it makes a candidate, who gets nothing until the librarian confirms it.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

from oca_assets.imports.enrich.addresses import OurAddresses
from oca_assets.imports.enrich.authors import (
    are_told_apart,
    identifiers,
    merged_authors,
    names_of_person,
)
from oca_assets.imports.institution import Institution
from oca_assets.imports.review.decisions import CONFIRM, Change
from oca_assets.imports.same_name import Fit, NameIndex, best_of, has_given_name
from oca_assets.imports.sources.values import distinct
from oca_assets.schema.import_records import Author, Authorship, Person, Post, Work

_YEARS_IN_PRESS = 2  # work that was done here still appears after its author has left


@dataclass(frozen=True)
class _Evidence:
    """What a work says that is tied to none of its authors."""

    year: int | None
    addresses: frozenset[bool]  # whether each is ours
    people: Sequence[Person]  # whose ORCIDs it has


class Us:
    """The institution and its staff."""

    def __init__(self, institution: Institution, staff: Sequence[Person]) -> None:
        self.addresses, self._staff = OurAddresses(institution), staff
        named = ((name, person) for person in staff for name in names_of_person(person))
        self._by_name = NameIndex(named, is_fuller=True)
        self._by_id: dict[str, set[Person]] = defaultdict(set)
        for person in staff:
            for each in identifiers(person):
                self._by_id[each].add(person)

    def with_untied_orcids(self, work: Work) -> list[Person]:
        orcids = distinct(orcid for member in work.members for orcid in member.orcids)
        return [person for orcid in orcids for person in self._by_id.get(f"orcid:{orcid}", ())]

    def authorships(self, work: Work, decided: Sequence[Change] = ()) -> tuple[Authorship, ...]:
        authors = merged_authors(work)
        untied = (self.addresses.has(place) for m in work.members for place in m.affiliations)
        evidence = _Evidence(work.record.year, frozenset(untied), self.with_untied_orcids(work))
        found = [self._by_identifier(a, evidence) or self._named(a, evidence) for a in authors]
        for at, change in decided_authors(authors, decided).items():
            found[at] = self._decided(found[at], change)
        claims = Counter(each.person for each in found)
        for at, each in enumerate(found):
            is_by_name = each.matched_by == "name" or not identifiers(each.author)
            if (
                each.person
                and is_by_name
                and each.matched_by != "decision"
                and claims[each.person] > 1
            ):
                note = "another author of this work fits the same member of staff"
                found[at] = self._unmatched(each.author, note, [each.person])
        return tuple(_with_units_of(each, work.record.year) for each in found)

    def _unmatched(
        self, author: Author, note: str | None, may_be: Sequence[Person] = ()
    ) -> Authorship:
        is_here = self.addresses.any_among(author.affiliations)
        return Authorship(author, is_here, note=note, candidates=tuple(may_be))

    def _by_identifier(self, author: Author, work: _Evidence) -> Authorship | None:
        known = [(each, self._by_id.get(each, set())) for each in identifiers(author)]
        known += [("orcid", self._by_name.fits(author).keys() & work.people)] if work.people else []
        for identifier, holders in known:
            if len(people := [p for p in holders if not are_told_apart(author, p)]) != 1:
                continue
            person, scheme = people[0], identifier.partition(":")[0]
            if self.addresses.any_among(author.affiliations):
                return Authorship(author, True, person, scheme)
            if not _posts_in(person, work.year) and (
                author.affiliations or True not in work.addresses
            ):
                return Authorship(author, False, person, scheme, f"not employed in {work.year}")
            # A repository also has Person items for co-authors from elsewhere.
            is_staff = person.person_id != person.uuid
            return Authorship(author, is_staff or not author.affiliations, person, scheme)
        return None

    def _named(self, author: Author, work: _Evidence) -> Authorship:
        own = frozenset(map(self.addresses.has, author.affiliations))
        addresses = own or work.addresses
        if addresses == {False}:
            return Authorship(author)
        namesakes = self._by_name.fits(author)
        fits = {p: fit for p, fit in namesakes.items() if not are_told_apart(author, p)}
        employed = {p: fit for p, fit in fits.items() if _posts_in(p, work.year, _YEARS_IN_PRESS)}
        best = best_of(employed)
        if not best:
            if addresses and (former := best_of(fits, Fit.PARTLY)):
                return self._unmatched(author, f"not employed in {work.year}", former)
            note = "not among the staff"
            if others := best_of(namesakes, Fit.PARTLY):
                note = f"its ORCID is not that of {others[0].name}" if author.orcid else note
            return self._unmatched(author, note if own and self._staff else None)
        if len(best) > 1:
            note = f"{len(best)} of the staff fit this name"
        elif not addresses:
            note = "only the name fits, and no address shows who it is"
        elif employed[best[0]] is Fit.WEAK:
            note = "the name fits only in part"
        elif not own and False in addresses and not has_given_name(author):
            note = "only initials fit, and the record does not say whose address is ours"
        else:
            return Authorship(author, True, best[0], "name")
        return self._unmatched(author, note, best)

    def _decided(self, found: Authorship, change: Change) -> Authorship:
        author = found.author
        if change.value != CONFIRM:
            if found.person and author.orcid == found.person.orcid:
                author = replace(author, orcid=None)  # the source has given it to the wrong author
            return replace(self._unmatched(author, None), matched_by="decision")
        namesakes = [person for person in self._staff if person.name == change.person]
        same = [person for person in self._staff if person.person_id == change.person_id]
        # An id that is only a row's number passes to somebody else when the file is sorted.
        people = namesakes if change.person_id.startswith("row ") else same
        if len(people) != 1:
            note = (
                change.person
                and f"confirmed as {change.person}, whom the staff file no longer shows"
            )
            return Authorship(author, True, None, "decision", note or None)
        if are_told_apart(author, people[0]):
            author = replace(author, orcid=None)
        return Authorship(author, True, people[0], "decision")


def decided_authors(authors: Sequence[Author], decided: Sequence[Change]) -> dict[int, Change]:
    """By index. A later record can give a fuller name, or a longer list."""
    index = NameIndex((author, at) for at, author in enumerate(authors) if decided)
    found = {}
    for change in decided:
        fits = index.fits(Author(change.author))
        best = [change.position - 1] if change.position - 1 in fits else best_of(fits, Fit.PARTLY)
        if len(best) == 1:
            found[best[0]] = change
    return {at: change for at, change in found.items() if change.value}


def _posts_in(person: Person, year: int | None, years_after: int = 0) -> list[Post]:
    """Without dates or a year, any post counts."""
    return [
        post
        for post in person.posts or [Post(person.units)]
        if not year or (post.first_year or 0) <= year <= (post.last_year or year) + years_after
    ]


def _with_units_of(authorship: Authorship, year: int | None) -> Authorship:
    """Somebody who has moved counts for the unit of that time."""
    if not (person := authorship.person) or not person.posts:
        return authorship
    posts = _posts_in(person, year) or _posts_in(person, year, _YEARS_IN_PRESS) or person.posts
    units = distinct(unit for post in posts for unit in post.units)
    return replace(authorship, person=replace(person, units=units))
