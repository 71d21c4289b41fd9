"""PubMed's own format, which it saves as .nbib or .txt."""

import re
from collections.abc import Iterator

_STARTS_AN_AUTHOR = re.compile(r"(?m)^(?=(?:FAU |CN  |FIR |FED )- )")


def is_pubmed(text: str) -> bool:
    return bool(re.match(r"\s*PMID- ", text))


def entries(text: str) -> Iterator[dict[str, list[str]]]:
    # The parser takes the continuation of some lines for a value of its own.
    for record in re.split(r"(?m)^(?=PMID- )", re.sub(r" *\n {6}", " ", text).lstrip())[1:]:
        # It also gathers all addresses in one list, so each author's lines are parsed again.
        authors = [own for own in map(_parsed, _STARTS_AN_AUTHOR.split(record)[1:]) if "FAU" in own]
        entry = _parsed(record)
        tied = {address for own in authors for address in own.get("AD", ())}
        entry["AD"] = [address for address in entry.get("AD", ()) if address not in tied]
        entry["AD"] += [
            f"[{own['FAU'][0]}] {each}" for own in authors for each in own.get("AD", ())
        ]
        entry["AUID"] = [" ".join(own.get("AUID", ())) for own in authors]
        yield entry


def _parsed(lines: str) -> dict[str, list[str]]:
    from Bio import Medline

    found = Medline.read([line for line in lines.split("\n") if line.strip()])
    return {tag: [value] if isinstance(value, str) else value for tag, value in found.items()}
