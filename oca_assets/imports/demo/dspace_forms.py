"""The submission forms that DSpace and DSpace-CRIS have by default.

Inputs that bear on nothing in an import are left out. The stand-in's comments name the server's
files that each part follows, in DSpace 9.3 and DSpace-CRIS 2026.01.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Input:
    field: str
    required: bool = False
    repeatable: bool = False
    qualifiers: tuple[str, ...] = ()  # of a box that offers several fields
    group: tuple["Input", ...] = ()  # inputs that are filled in together
    types: tuple[str, ...] = ()  # the input is shown only for these values of dc.type
    visibility: str | None = None  # hidden or read-only
    relationship: str | None = None
    vocabulary: str | None = None

    @property
    def fields(self) -> list[str]:
        """Those that a patch may name, as in DCInputSet.java."""
        if self.group:
            return [each.field for each in self.group]
        return [f"{self.field}.{each}" for each in self.qualifiers] or [self.field]


Forms = Mapping[str, Sequence[Input]]


def inputs(forms: Forms) -> Iterator[tuple[str, Input]]:
    return ((name, each) for name, form in forms.items() for each in form)


# dspace/config/submission-forms.xml, in the order of item-submission.xml.
_IDENTIFIERS = ("issn", "other", "ismn", "govdoc", "uri", "isbn")
_PAGE_ONE = (
    Input("dc.title", required=True),
    Input("dc.title.alternative", repeatable=True),
    Input("dc.date.issued", required=True),
    Input("dc.publisher"),
    Input("dc.identifier.citation"),
    Input("dc.relation.ispartofseries", repeatable=True),
    Input("dc.identifier", repeatable=True, qualifiers=_IDENTIFIERS),
    Input("dc.type", required=True, repeatable=True),
    Input("dc.language.iso"),
)
_PAGE_TWO = (
    Input("dc.subject", repeatable=True),
    Input("dc.description.abstract"),
    Input("dc.description.sponsorship"),
    Input("dc.description"),
)
PLAIN: dict[str | None, Forms] = {
    None: {
        "traditionalpageone": (Input("dc.contributor.author", repeatable=True), *_PAGE_ONE),
        "traditionalpagetwo": _PAGE_TWO,
    },
    "Publication": {
        "publicationStep": (
            Input("dc.contributor.author", repeatable=True, relationship="isAuthorOfPublication"),
            *_PAGE_ONE,
        ),
        "traditionalpagetwo": _PAGE_TWO,
    },
    "Person": {
        "personStep": (
            Input("", repeatable=True, relationship="isPublicationOfAuthor"),
            Input("person.familyName"),
            Input("person.givenName"),
            Input("person.email"),
            Input("person.jobTitle"),
        )
    },
}

# The same two files of DSpace-CRIS.
_CRIS_IDENTIFIERS = ("doi", "scopus", "isi", "pmid", "arxiv", "other", "uri", "isbn")
_PARTS_OF_BOOKS = tuple(f"publication-coar-types:{code}" for code in ("c_3248", "c_5794", "c_6670"))
_CRIS_PUBLICATION: Forms = {
    "publication": (
        Input("dc.identifier", repeatable=True, qualifiers=_CRIS_IDENTIFIERS),
        Input("dc.title", required=True),
        Input("dc.title.alternative", repeatable=True),
        Input("dc.date.issued", required=True),
        Input(
            "dc.contributor.author",
            repeatable=True,
            group=(
                Input("dc.contributor.author", required=True),
                Input("oairecerif.author.affiliation"),
            ),
        ),
        Input(
            "dc.contributor.editor",
            repeatable=True,
            group=(
                Input("dc.contributor.editor", required=True),
                Input("oairecerif.editor.affiliation"),
            ),
        ),
        Input("dc.type", required=True, vocabulary="publication-coar-types"),
    ),
    "publication_indexing": (
        Input("dc.language.iso"),
        Input("dc.subject", repeatable=True),
        Input("dc.description.abstract"),
    ),
    "publication_bibliographic_details": (
        Input("dc.publisher", repeatable=True),
        Input("dc.relation.publication", types=_PARTS_OF_BOOKS),
        Input("dc.relation.isbn", types=_PARTS_OF_BOOKS),
        Input("dc.relation.doi", types=_PARTS_OF_BOOKS),
        Input("dc.relation.journal"),
        Input("dc.relation.issn"),
        Input("oaire.citation.volume"),
        Input("oaire.citation.issue"),
        Input("oaire.citation.startPage"),
        Input("oaire.citation.endPage"),
    ),
    "publication_references": (
        Input("dc.identifier.citation"),
        Input("dc.description"),
        Input("dc.description.sponsorship", repeatable=True),
    ),
}
CRIS: dict[str | None, Forms] = {
    None: _CRIS_PUBLICATION,
    "Publication": _CRIS_PUBLICATION,
    "Person": {
        "person": (
            Input("dc.title", required=True),
            Input("crisrp.name"),
            Input("person.givenName"),
            Input("person.familyName"),
            Input("person.affiliation.name"),
            Input("person.identifier.orcid", visibility="read-only"),
            Input("person.identifier.scopus-author-id", repeatable=True),
            Input("person.identifier.rid", repeatable=True),
            Input(
                "oairecerif.person.affiliation",
                repeatable=True,
                group=(
                    Input("oairecerif.affiliation.role"),
                    Input("oairecerif.person.affiliation", required=True),
                ),
            ),
        )
    },
}
