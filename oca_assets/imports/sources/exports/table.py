"""Records in the rows of a CSV file or a workbook, under the headers that are commonly used."""

from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path

from oca_assets.core.errors import InputError
from oca_assets.imports.sources import values as v
from oca_assets.imports.sources.collect import UnusableError, collect
from oca_assets.imports.sources.exports import scopus, wos
from oca_assets.imports.sources.names import author, present, split_names
from oca_assets.schema.import_records import Affiliation, Harvest, Record
from oca_assets.sources.grid import Cells, Grid
from oca_assets.sources.sheets import NamedCells, snake_case

_HEADER_WITHIN_ROWS = 50
_BLANKS = {"NA", "N/A", "NULL", "NaN", "[No abstract available]"}
# Where a table has several of a field's headers, the first that has a value counts.
_HEADERS = {
    field: headers.split()
    for field, headers in {
        "title": "title article_title document_title item_title primary_title ti",
        "authors": "author_full_names authors author author_s author_names creators creator au",
        "year": "year publication_year pub_year pubyear year_published py",
        "date": "date publication_date date_published published issued",
        "doi": "doi item_doi doi_link doi_url di",
        "pmid": "pmid pubmed_id",
        "type": "document_type type item_type publication_type entrytype reference_type",
        "journal": "journal source_title publication_title journal_book journal_name journal_title"
        " secondary_title container_title booktitle venue so",
        "volume": "volume vol journal_volume",
        "issue": "issue number journal_issue",
        "pages": "pages page pagination page_start start_page first_page",
        "last_page": "page_end end_page last_page",
        "article_number": "art_no article_number",
        "affiliations": "affiliations affiliation author_affiliations",
        "publisher": "publisher",
        "language": "language language_of_original_document",
        "abstract": "abstract abstract_note",
        "keywords": "author_keywords keywords",
        "url": "url link",
    }.items()
}
_FIELDS = {
    header: (field, rank)
    for field, headers in _HEADERS.items()
    for rank, header in enumerate(headers)
}
_KNOWN = _FIELDS.keys() | scopus.OWN_COLUMNS


def read_table(path: Path, grids: Iterable[Grid]) -> Harvest:
    tables: list[tuple[list[str], list[list[str]]]] = []
    unreadable: list[InputError] = []
    for grid in grids:
        rows = (_row(cells) for _, cells in grid.rows)
        try:
            header = next(filter(_is_header, islice(rows, _HEADER_WITHIN_ROWS)), None)
        except InputError as error:  # under the wrong delimiter, sound quotes can look unclosed
            unreadable.append(error)
            continue
        if header:  # which files that were joined repeat
            tables.append((header, [row for row in rows if row and row != header]))
            if grid.name is None:
                break
    if not tables:
        raise next(iter(unreadable), None) or InputError(
            path,
            "is not a Web of Science, Scopus or RIS export, nor a table whose header has `title` "
            "and one of `author`, `year`, `journal` or `doi`",
        )
    return collect(path, _entries(tables), lambda entry: _record(*entry))


def _row(cells: Cells) -> list[str]:
    """Up to the last cell that holds something."""
    length = max((index + 1 for index, cell in cells.items() if cell), default=0)
    return [cells.get(index, "") for index in range(length)]


def _is_header(row: list[str]) -> bool:
    known = _KNOWN.intersection(map(snake_case, row))
    return len(known) > 1 and not known.isdisjoint(_HEADERS["title"])


def _entries(
    tables: Iterable[tuple[list[str], list[list[str]]]],
) -> Iterator[tuple[list[str], list[str]]]:
    for header, rows in tables:
        columns = list(map(snake_case, header))
        yield from ((columns, row) for row in rows)


def _record(columns: list[str], cells: list[str]) -> Record:
    is_scopus = not scopus.OWN_COLUMNS.isdisjoint(columns)
    if is_scopus:
        cells = scopus.without_unnamed_funding(columns, cells)
    if len(cells) > len(columns):
        raise UnusableError("it has more cells than the header; a delimiter may lack its quotes")
    row = NamedCells(dict.fromkeys(columns, ""))
    for column, cell in zip(columns, cells, strict=False):
        row[column] = row[column] or ("" if cell in _BLANKS else cell)
    if "pt" in row and "ti" in row:  # a tab-delimited export that a spreadsheet saved again
        return wos.record({column.upper(): cell for column, cell in row.items()})
    return scopus.completed(_common(row), row) if is_scopus else _common(row)


def _common(row: NamedCells) -> Record:
    filled = sorted(
        (_FIELDS[header], text) for header, text in row.items() if text and header in _FIELDS
    )
    cell = {field: v.text(text) for (field, _), text in reversed(filled)}.get
    year = v.year(cell("year")) or v.year(cell("date"))
    # Reference managers have one field for both kinds of number.
    numbers = v.texts(row[header] for header in ("issn", "eissn", "isbn", "isbn_issn"))
    return Record(
        "csv",
        "",  # a column of ids may only number the rows, and so repeat in another file
        title=v.prose(cell("title")),
        doi=cell("doi"),
        ids=v.ids(pmid=v.pmid(cell("pmid"))),
        type=cell("type"),
        year=year,
        date=v.iso_date(cell("date"), year),
        authors=present(map(author, split_names(cell("authors") or ""))),
        affiliations=tuple(Affiliation(name) for name in v.parts(cell("affiliations"))),
        journal=cell("journal"),
        issns=numbers,
        isbns=v.isbns(numbers),
        volume=cell("volume"),
        issue=cell("issue"),
        pages=v.pages(cell("pages"), cell("last_page")),
        article_number=cell("article_number"),
        publisher=cell("publisher"),
        language=v.language(cell("language")),
        abstract=v.prose(cell("abstract")),
        keywords=v.texts(v.parts(cell("keywords"))),
        url=cell("url"),
    )
