"""A work's authors, with all that its records say of each."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from oca_assets.imports.same_name import Fit, NameIndex, best_of, words
from oca_assets.schema.import_records import Affiliation, Author, Person, Work


def identifiers(one: Author | Person) -> list[str]:
    """The ORCID first."""
    return [*([f"orcid:{one.orcid}"] if one.orcid else []), *one.ids]


def are_told_apart(one: Author | Person, other: Author | Person) -> bool:
    """Only by ORCID: the databases often give one person several ids of their own."""
    return bool(one.orcid and other.orcid and one.orcid != other.orcid)


def names_of_person(person: Person) -> Iterator[Author]:
    yield Author(person.family, person.family, person.given)
    yield from map(Author, person.other_names)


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
        found = found or set(best_of(by_name.fits(author), Fit.PARTLY))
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


def affiliations_of(work: Work) -> list[Affiliation]:
    """All that any of its records gives, tied to an author or not."""
    tied = [each for m in work.members for author in m.authors for each in author.affiliations]
    return tied + [each for member in work.members for each in member.affiliations]
