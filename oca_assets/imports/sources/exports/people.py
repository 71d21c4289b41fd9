"""An entry's authors, with their identifiers and addresses."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from oca_assets.imports.same_name import Fit, NameIndex, best_of
from oca_assets.imports.sources import names
from oca_assets.imports.sources import values as v
from oca_assets.imports.sources.exports.producers import Reading
from oca_assets.imports.sources.tidy import without_emails
from oca_assets.schema.import_records import Affiliation, Author

_PARTING: dict[str, Callable[[str], list[str]]] = {
    "listed": names.split_names,
    "one to a line": names.names_on_a_line,
    "run together": names.names_run_together,
}
_AFTER_A_NAME = re.compile(r" \([0-9]+\)$|,\s*null$")  # Scopus's id; RefWorks's missing given name
_ONE_OF_A_LIST = re.compile(r"(?:\[[^\]]*\]|[^;|])+")
_LED_BY_AUTHORS = [
    re.compile(rf"\s*{names}(.+)")
    for names in (
        r"\[([^\]]*)\]",
        r"\(([^()]*)\)",
        r"([^()]+) \((?:corresponding|reprint) author\),",
        r"((?:\w\.[ -]?)+ [^,]+),",
    )
]
_AFTER_NAMES = re.compile(r"((?:[^,;]+, [^,;]+;)*[^,;]+, [^,;]+),(.+)")
_NOTED_ADDRESSES = re.compile(r"Affiliations?: ?(.*?)(?:; [A-Z][\w /-]+:|$)")

# An address, with the names of the authors that it is said to be of.
Address = tuple[Sequence[str], str]


class People(NamedTuple):
    authors: tuple[Author, ...]
    affiliations: tuple[Affiliation, ...]  # tied to no author
    orcids: tuple[str, ...]  # likewise


def people_of(reading: Reading) -> People:
    part = _PARTING[reading.producer.names]
    lists = ([name for cell in cells for name in part(cell)] for cells in reading.each("authors"))
    # Scopus leaves some authors out of its list of full names.
    printed = [_plain(name) for name in max(lists, key=len, default=[])]

    def of_each(name: str) -> Sequence[str]:
        found = reading.values(name)
        found = re.split("[;|]", found[0].rstrip("; ")) if len(found) == 1 else found
        return found if len(found) == len(printed) else [""] * len(printed)

    addresses = list(_addresses(reading, printed))
    tied, loose = _tie(addresses, printed)
    for at, line in enumerate(of_each("author_addresses")):
        tied[at] += _among([address for _, address in addresses], line)
    authors = names.present(
        names.author(
            name,
            orcid=v.orcid(orcid),
            ids=v.ids(**{reading.producer.source: v.last_step(id) if id != "None" else None}),
            affiliations=v.distinct(map(Affiliation, own)),
        )
        for name, id, orcid, own in zip(
            printed, of_each("author_ids"), of_each("author_orcids"), tied, strict=True
        )
    )
    orcids = [(n, found) for n, id in _claims(reading, "orcid_claims") if (found := v.orcid(id))]
    authors = names.with_identifiers(authors, orcids, "orcid")
    authors = names.with_identifiers(authors, _claims(reading, "researcher_claims"), "researcherid")
    listed = re.split("[;|]", ";".join(reading.values("author_orcids")))
    orcids += [("", found) for each in listed if (found := v.orcid(each))]
    others = [Affiliation(name) for name in (*loose, *_listed(reading.values("organisations")))]
    rors = re.findall(r"ror\.org/(\w+)", " ".join(reading.values("rors")))
    others += [Affiliation(ids=(f"ror:{ror}",)) for ror in rors]
    groups = (names.group_author(each) for each in _listed(reading.values("group_authors")))
    return People(
        authors + names.present(groups),
        names.untied(others, authors),
        names.untied_orcids(orcids, authors),
    )


def _plain(name: str) -> str:
    return _AFTER_A_NAME.sub("", without_emails(name) or "").strip()


def _listed(cells: Sequence[str]) -> list[str]:
    return [
        part for cell in cells for each in _ONE_OF_A_LIST.findall(cell) if (part := each.strip())
    ]


def _claims(reading: Reading, name: str) -> list[tuple[str, str]]:
    pairs = (each.rpartition("/") for each in _listed(reading.values(name)))
    return [(who, value.strip()) for who, _, value in pairs if value.strip()]


def _addresses(reading: Reading, printed: Sequence[str]) -> Iterator[Address]:
    for written in (*reading.values("addresses"), *_listed(reading.values("address_lists"))):
        led = next(filter(None, (form.fullmatch(written) for form in _LED_BY_AUTHORS)), None)
        yield ([_plain(name) for name in v.parts(led[1])], led[2]) if led else ([], written)
    for written in reading.values("addresses_after_names"):
        led = _AFTER_NAMES.fullmatch(re.sub(r"\s*\(\w+ Author\)", "", v.text(written) or ""))
        is_led = led and led[1].split(",")[0] in {name.split(",")[0] for name in printed}
        yield (v.parts(led[1]), led[2]) if led and is_led else ([], written)
    for cell in reading.values("named_addresses"):
        yield from _named(v.parts(cell), printed)
    for note in reading.values("numbered_addresses"):
        yield from _numbered(note, printed)


def _named(parts: Sequence[str], printed: Sequence[str]) -> Iterator[Address]:
    """The parser also puts a semicolon where a long address goes on in the next line."""
    found: list[tuple[list[str], list[str]]] = [([], [])]
    for part in parts:
        if _plain(part) not in printed:
            found[-1][1].append(part)
        elif found[-1][1] or not found[-1][0]:
            found.append(([_plain(part)], []))
        else:
            found[-1][0].append(_plain(part))
    return ((holders, " ".join(address)) for holders, address in found)


def _numbered(note: str, printed: Sequence[str]) -> Iterator[Address]:
    if not (listed := _NOTED_ADDRESSES.search(note)):
        return
    unnumbered, *rest = re.split(r"(?:^|\s)([0-9]+) ?: ", listed[1])
    yield [], unnumbered
    marks = {
        name: re.split(", ?", found[1])
        for name in printed
        if (
            found := re.search(
                rf"{re.escape(name)} ?([0-9]+(?:, ?[0-9]+)*)", note[: listed.start()]
            )
        )
    }
    for number, address in zip(rest[::2], rest[1::2], strict=True):
        yield [name for name in marks if number in marks[name]], address


def _tie(addresses: Sequence[Address], printed: Sequence[str]) -> tuple[list[list[str]], list[str]]:
    """The addresses of each author, and those that are nobody's."""
    places: dict[str, list[int]] = {}
    for at, name in enumerate(printed):
        places.setdefault(name, []).append(at)
    if others := {name for holders, _ in addresses for name in holders} - places.keys():
        named = ((names.author(name), at) for at, name in enumerate(printed))
        index = NameIndex((author, at) for author, at in named if author)
        for name in others:
            best = best_of(index.fits(author), Fit.PARTLY) if (author := names.author(name)) else []
            places[name] = best if len(best) == 1 else []
    tied: list[list[str]] = [[] for _ in printed]
    loose = []
    for holders, written in addresses:
        if address := (v.text(without_emails(written)) or "").strip(" .;"):
            own = [at for name in holders for at in places[name]]
            for at in own:
                tied[at].append(address)
            loose += [] if own and all(places[name] for name in holders) else [address]
    return tied, loose


def _among(addresses: Sequence[str], line: str) -> list[str]:
    """An author's line runs their addresses together, and one address can contain another."""
    found = set()
    for address in sorted(addresses, key=len, reverse=True) if line else ():
        if address in line:
            found.add(address)
            line = line.replace(address, "")
    return [address.strip(" .;") for address in addresses if address in found]
