"""BibTeX and BibLaTeX."""

import logging
import re
from collections.abc import Callable
from pathlib import Path

from oca_assets.core.errors import InputError

_KEY = re.compile(r"(?m)(^[ \t]*@[A-Za-z]+[ \t]*[{(])[^,=\n]*,")
_NO_LATEX = ("doi", "url", "file")
# Web of Science gives each address and each identifier a line.
_A_VALUE_ON_EACH_LINE = {
    "affiliation": re.compile(r"(?<=\.)\s*\n"),
    "orcid-numbers": re.compile(r"(?<=[\dX])\s*\n"),
    "researcherid-numbers": re.compile(r"(?<=\d)\s*\n"),
}


def is_bibtex(text: str) -> bool:
    return bool(re.search(r"(?m)^\s*@[A-Za-z]+\s*[{(][^,\n]*,\s*[\w-]+\s*=", text[:20_000]))


def entries(path: Path, text: str) -> list[dict[str, list[str]]]:
    from bibtexparser.entrypoint import parse_string  # with pylatexenc, it is slow to import
    from bibtexparser.library import Library
    from bibtexparser.middlewares import RemoveEnclosingMiddleware
    from bibtexparser.middlewares.names import split_multiple_persons_names
    from bibtexparser.model import Entry, ParsingFailedBlock
    from pylatexenc.latex2text import LatexNodes2Text

    for library in ("bibtexparser", "pylatexenc"):  # what they would log is raised below
        logging.getLogger(library).setLevel(logging.CRITICAL)
    decode, found = LatexNodes2Text().latex_to_text, []
    # Files that were joined repeat a key, and the parser does not expand such an entry's strings.
    numbered = _KEY.sub(lambda key: f"{key[1]}{key.start()},", text.replace("\xa0", " "))
    for block in parse_string(numbered).blocks:
        if isinstance(block, ParsingFailedBlock):
            # An entry that repeats a field is sound for all that.
            entry = block.ignore_error_block
            if not isinstance(entry, Entry):
                line = (block.start_line or 0) + 1
                raise InputError(
                    path, f"line {line}: the entry is cut short, or a brace is not closed"
                )
            block = RemoveEnclosingMiddleware().transform(Library([entry])).blocks[0]
        if isinstance(block, Entry):
            fields = {"entry type": [block.entry_type]}
            for field in block.fields:
                name, value = field.key.lower(), str(field.value)
                parts = (
                    _A_VALUE_ON_EACH_LINE[name].split(value)
                    if name in _A_VALUE_ON_EACH_LINE
                    else [value]
                )
                parts = split_multiple_persons_names(value) if name == "author" else parts
                fields[name] = [_text(name, part, decode) for part in parts]
            found.append(fields)
    return found


def _text(field: str, value: str, decode: Callable[[str], str]) -> str:
    if field in _NO_LATEX:
        return re.sub(r"\\textunderscore ?", "_", value).translate(dict.fromkeys(b"\\{}"))
    # Databases leave these unescaped, and in LaTeX a % would hide the rest of the line.
    special = "%&#$" if len(re.findall(r"(?<!\\)\$", value)) % 2 else "%&#"
    return (
        decode(re.sub(rf"(?<!\\)[{special}]", r"\\\g<0>", value))
        if re.search(r"[\\{$]", value)
        else value
    )
