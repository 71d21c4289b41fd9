"""What `oca imports run` prints."""

from collections import Counter
from collections.abc import Sequence

from oca_assets.core.text import short
from oca_assets.imports.deposit.offers import ARCHIVE, load_offers
from oca_assets.imports.statuses import ALL, NEW, USUAL
from oca_assets.imports.workspace import Workspace
from oca_assets.schema import imports as tables
from oca_assets.schema.columns import Table
from oca_assets.sources.accounting import check_accounts


def summarise(space: Workspace, warnings: Sequence[str], missing: Sequence[str]) -> str:
    stored = space.home.manifest().tables()

    def accounts(table: Table) -> str:
        parts = stored.of(table.name)
        filtered: Counter[str] = Counter()
        for each in parts:
            filtered.update(each.accounts.filtered)
        return check_accounts(
            sum(each.accounts.read for each in parts),
            sum(each.rows for each in parts),
            filtered,
            sum(each.accounts.rejected for each in parts),
        ).summary

    months = sorted(each.key for each in stored.of(tables.HARVESTED_RECORDS.name))
    span = " to ".join(dict.fromkeys(months[:1] + months[-1:]))
    span = f"{len(months)}, from {span}" if len(months) > 1 else span or "none harvested yet"
    works = space.rows(tables.PUBLICATIONS)
    statuses = Counter(status for (status,) in works.select("status").fetchall())
    files = space.db.count(works.filter(f"status = '{NEW}' AND access.pdf IS NOT NULL"))
    authors = space.rows(tables.PUBLICATION_AUTHORS).filter("is_local")
    local, known = authors.aggregate("count(*), count(person_id)").fetchall()[0]
    zips = Counter(each.packed_in for each in load_offers(space.ledger).works if each.packed_in)
    earlier = "; if that has gone, say so with `oca imports handover ZIP`"
    lines = [
        ("Months", span),
        ("APIs", accounts(tables.HARVESTED_RECORDS)),
        ("Export files", accounts(tables.EXPORTED_RECORDS)),
        ("Repository", accounts(tables.REPOSITORY_RECORDS)),
        ("Staff", accounts(tables.STAFF)),
        (
            "Distinct works",
            ", ".join(
                f"{statuses[each]:,} {each}" for each in ALL if each in USUAL or statuses[each]
            ),
        ),
        ("Local authors", f"{local:,} authorships, {known:,} matched to the staff"),
        ("PDFs", f"{files:,} of the {statuses[NEW]:,} new works"),
        ("To review", str(space.review)),
        *(
            ("Zip", f"{count:,} in {name}{'' if name == ARCHIVE else earlier}")
            for name, count in sorted(zips.items(), reverse=True)
        ),
        *(("Warning", short(warning)) for warning in warnings),
        *(("Missing", short(each)) for each in missing),
    ]
    return "\n".join(
        [
            "",
            "Done in part." if missing else "Done.",
            *(f"  {name:<16}{text}" for name, text in lines),
        ]
    )
