"""The user's groups of institutions."""

from pathlib import Path

from oca_assets.core.database import Database
from oca_assets.core.errors import InputError
from oca_assets.schema.linked import INSTITUTION_GROUPS
from oca_assets.sources.sheets import read_sheet, snake_case
from oca_assets.storage.loaded import Loaded

_OTHER_SPELLINGS = {"group_name": "group", "ror_id": "ror"}


def load_groups(db: Database, path: Path | None) -> Loaded:
    """A wrong row stops the run: a group that lacks a member would be wrong in silence."""
    if path is None:
        return Loaded(db.empty(INSTITUTION_GROUPS.types()))
    sheet = read_sheet(
        path, ("group", "ror"), lambda h: _OTHER_SPELLINGS.get(snake_case(h), snake_case(h))
    )
    if not sheet.rows:
        raise InputError(path, "holds no records")
    typed = db.from_records(
        (
            {"index": n, "group_name": row.cells["group"], "ror": row.cells["ror"]}
            for n, row in enumerate(sheet.rows)
        ),
        {"index": "INTEGER", "group_name": "VARCHAR", "ror": "VARCHAR"},
    ).select("index, group_name, ror_url(ror) AS ror")
    for index, name, _ in typed.filter("ror IS NULL OR group_name = ''").order("index").fetchall():
        row = sheet.rows[index]
        if not name:
            raise InputError(path, f"{sheet.address(row, 'group')}: the group's name is empty")
        raise InputError(path, f"{sheet.address(row, 'ror')}: {row.cells['ror']!r} is not a ROR id")
    members = typed.select("group_name, ror").distinct()
    repeats = len(sheet.rows) - db.count(members)
    return Loaded(
        members, read=len(sheet.rows), filtered={"listed again": repeats} if repeats else {}
    )
