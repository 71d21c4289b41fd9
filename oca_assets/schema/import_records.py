"""What the steps of an import hand to each other. schema/imports.py stores these as tables."""

from dataclasses import dataclass, field


@dataclass(frozen=True, slots=True)
class Affiliation:
    name: str | None = None  # as printed, with the address if there is one
    # The organisation and any that it is part of: `ror:02s376052`, `scopus:60028186`, `openalex:I1`
    ids: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Author:
    name: str  # "Family, Given" where the source tells them apart, or else as printed
    family: str | None = None
    given: str | None = None
    orcid: str | None = None  # bare: 0000-0002-1825-0097
    ids: tuple[str, ...] = ()  # `scopus:7004212771`, `researcherid:A-1234-2010`, `openalex:A1`
    affiliations: tuple[Affiliation, ...] = ()


@dataclass(frozen=True, slots=True)
class OwnFile:
    """The file that a repository such as Zenodo holds for a record."""

    url: str
    name: str
    md5: str | None = None
    licence: str | None = None  # as Unpaywall spells it


@dataclass(frozen=True, slots=True)
class Record:
    """A work as one source, export file or repository describes it. A blank is None, never ""."""

    source: str  # such as wos, scopus, ris or repository
    source_id: str  # the same in every harvest, and in the source's API and its export files
    title: str | None = None
    doi: str | None = None  # bare and in lower case
    # Other names of the same work: `wos:000123`, `scopus:2-s2.0-1`, `pmid:1`, `doi:<concept DOI>`
    ids: tuple[str, ...] = ()
    type: str | None = None  # in the source's own words
    year: int | None = None
    date: str | None = None  # 2026, 2026-03 or 2026-03-14
    authors: tuple[Author, ...] = ()
    affiliations: tuple[Affiliation, ...] = ()  # those that are tied to no author
    journal: str | None = None  # or the book or proceedings that it is in
    issns: tuple[str, ...] = ()
    isbns: tuple[str, ...] = ()
    volume: str | None = None
    issue: str | None = None
    pages: str | None = None  # 12-19
    article_number: str | None = None
    publisher: str | None = None
    language: str | None = None  # ISO 639-1
    abstract: str | None = None
    keywords: tuple[str, ...] = ()
    url: str | None = None
    state: str | None = None  # of a repository's item: archived, workflow, workspace or withdrawn
    filled: tuple[str, ...] = ()  # of a repository's item: the metadata fields that have a value
    authors_cut: bool = False  # the source gave only the first author, or the first hundred
    other_titles: tuple[str, ...] = ()  # its translations
    funders: tuple[str, ...] = ()  # as printed, with any grant numbers
    orcids: tuple[str, ...] = ()  # those that are tied to no author
    open_access: str | None = None  # open or closed, by the source's own word
    is_retracted: bool = False
    file: OwnFile | None = None
    is_from_copy: bool = False  # its export file is gone, so it was read from our copy

    @property
    def key(self) -> str:
        return f"{self.source}:{self.source_id}"


@dataclass(frozen=True, slots=True)
class Reject:
    file: str  # or the source's name, for an API
    position: int  # from 1
    reason: str


@dataclass
class Harvest:
    """What was read: read = kept + filtered + rejected."""

    records: list[Record] = field(default_factory=list)
    read: int = 0
    filtered: dict[str, int] = field(default_factory=dict)  # by reason
    rejects: list[Reject] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    # The sources and files that could not be read at all, each with the message that says why.
    failures: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Post:
    """A row of the staff file, for a person who has dates of employment."""

    units: tuple[str, ...] = ()
    first_year: int | None = None
    last_year: int | None = None


@dataclass(frozen=True, slots=True)
class Person:
    """A member of staff, from the staff file or the repository's Person items."""

    person_id: str  # the staff number, or else the item's UUID
    family: str
    given: str | None = None
    orcid: str | None = None
    ids: tuple[str, ...] = ()  # as Author.ids
    units: tuple[str, ...] = ()
    uuid: str | None = None  # of the repository's Person item, if there is one
    item_lacks_orcid: bool = False  # that item's field for it is empty
    other_names: tuple[str, ...] = ()  # former ones, and a name that is not parted
    posts: tuple[Post, ...] = ()

    @property
    def name(self) -> str:
        return ", ".join(filter(None, (self.family, self.given)))


@dataclass(frozen=True, slots=True)
class Work:
    """A group of duplicates, merged."""

    record: Record  # the preferred source's, with its blanks filled from the others
    members: tuple[Record, ...]  # as harvested, the preferred first
    held: Record | None = None  # the repository's item, if it has this work already
    held_rule: str | None = None
    doubt: str | None = None  # why it must wait for the librarian's decision on a doubtful pair


@dataclass(frozen=True, slots=True)
class Authorship:
    author: Author  # with the ORCID and affiliations that any of the work's records gives
    is_local: bool = False
    person: Person | None = None
    matched_by: str | None = None  # orcid, scopus, researcherid, openalex, name or decision
    note: str | None = None  # why a local author is matched to nobody
    candidates: tuple[Person, ...] = ()  # who the author may be, until the librarian says


@dataclass(frozen=True, slots=True)
class Access:
    """What Unpaywall says, and the file that may be deposited."""

    status: str | None = None  # gold, hybrid, green, bronze or closed
    licence: str | None = None
    version: str | None = None  # publishedVersion, acceptedVersion or submittedVersion
    pdf_url: str | None = None
    pdf: str | None = None  # the checked file's name in the folder of PDFs
    note: str | None = None  # why there is no file


@dataclass(frozen=True, slots=True)
class Publication:
    """A work, enriched and ready for review."""

    record: Record
    keys: tuple[str, ...]  # of all its records. A later harvest can add to them and reorder them
    status: str  # one of imports/enrich/statuses.py
    reason: str
    authorships: tuple[Authorship, ...] = ()
    repository_type: str | None = None
    collection: str | None = None
    access: Access = Access()
    held: Record | None = None
    is_ours: bool | None = True  # None while that rests on a name alone
    coar_type: str | None = None  # such as c_6501
