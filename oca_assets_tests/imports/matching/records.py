from dataclasses import replace

from oca_assets.imports.matching.groups import group_records
from oca_assets.schema.import_records import Author, Record

TITLE = "Glacier retreat and summer runoff in alpine catchments"
NOWHERE = {"journal": None, "volume": None, "issue": None, "pages": None}


def people(*names):
    return tuple(Author(name) for name in names)


def paper(key, **changes):
    source, _, source_id = key.partition(":")
    whole = Record(
        source,
        source_id,
        TITLE,
        year=2024,
        authors=people("Müller, Anna", "Rossi, Paolo", "van der Berg, Jan"),
        journal="Journal of Alpine Hydrology",
        volume="12",
        issue="3",
        pages="1260-1270",
    )
    return replace(whole, **changes)


def grouped(records, decisions=None):
    groups = group_records(records, decisions or {}).groups
    return sorted(sorted(records[n].key for n in group) for group in groups)
