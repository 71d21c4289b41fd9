"""The ids of Web of Science and Scopus, the same from an API and from any export file."""

import re


def wos_id(written: object) -> str | None:
    """The Core Collection's ids lose their prefix. Those of other databases keep theirs."""
    found = re.fullmatch(r"(?:WOS|ISI):(\S+)|([A-Z]+:\S+|[0-9A-Z]{15})", str(written).strip())
    return found[1] or found[2] if found else None


def scopus_id(written: object) -> str | None:
    """From an EID, or a link that holds one."""
    found = re.search(r"2-s2\.0-[0-9]+|(?<=scopus\.com/pages/publications/)[0-9]+", str(written))
    return f"2-s2.0-{found[0].removeprefix('2-s2.0-')}" if found else None


def openalex_id(written: object) -> str | None:
    found = re.fullmatch(r"(?:https://openalex\.org/)?(W[0-9]+)", str(written).strip())
    return found[1] if found else None
