"""RIS, from a database or a reference manager."""

import re
from pathlib import Path

import rispy

from oca_assets.core.errors import InputError

# As it is also found in files that were edited or pasted: with other spaces, or another dash.
_TAG = re.compile(r"(?m)^([A-Z][A-Z0-9])[ \xa0\t]{1,3}[-\u2013\u2014](?:[ \xa0]|$)|^(ER)[ \t]*$")
_FIELD = re.compile(r"(?ms)^([A-Z][A-Z0-9])  - .*?(?=\n[A-Z][A-Z0-9]  - |\Z)")
_A_VALUE_ON_EACH_LINE = ("AU", "A1", "AD", "KW", "SN", "UR")


def is_ris(text: str) -> bool:
    """Some producers write a few lines about the export above the first record."""
    head = text if _TAG.match(text.lstrip()) else text[:5000]
    return any(tag[1] == "TY" for tag in _TAG.finditer(head))


def entries(path: Path, text: str) -> list[dict[str, list[str]]]:
    *ended, rest = re.split(r"(?m)^ER  - .*", _TAG.sub(r"\1\2  - ", text))
    records = [fields for record in ended if (fields := list(_FIELD.finditer(record)))]
    if _FIELD.search(rest) or any([f[1] for f in fields].count("TY") != 1 for fields in records):
        raise InputError(
            path, "is cut short or damaged: each record must have one TY and end with ER"
        )
    # The parser passes over what stands above TY, and takes a line's continuation for a new value.
    lines = []
    for fields in records:
        for field in sorted(fields, key=lambda field: field[1] != "TY"):
            is_list = field[1] in _A_VALUE_ON_EACH_LINE
            lines.append(field[0].strip() if is_list else re.sub(r"\s*\n\s*", " ", field[0]))
        lines.append("ER  - ")
    tags = {field[1] for fields in records for field in fields}
    found = rispy.loads(
        "\n".join(lines),
        mapping={tag: tag for tag in tags},
        list_tags=sorted(tags - {"TY"}),
        delimiter_tags_mapping={},
    )
    return [entry | {"TY": [entry["TY"]]} for entry in found]
