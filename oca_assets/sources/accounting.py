"""Where every record of an input went."""

from oca_assets.core.database import Database, Relation
from oca_assets.core.errors import InputError
from oca_assets.schema.checks import Finding

# A few bad records are set aside. Past both limits the file is not what it should be.
MAX_REJECTS = 10
MAX_REJECTED_SHARE = 0.001


def refuse_many_rejects(db: Database, file: object, records: Relation) -> None:
    """`records` are those of one file, each with its `position` and any `rejection`."""
    read, rejected, position, reason = db.row(
        """
        SELECT count(*), count(rejection), min(position) FILTER (rejection IS NOT NULL),
               arg_min(rejection, position)
        FROM {{ records }}
        """,
        records=records,
    )
    if rejected > MAX_REJECTS and rejected > read * MAX_REJECTED_SHARE:
        raise InputError(
            file,
            f"{rejected:,} of {read:,} records are unusable, the first at {position:,}: {reason}",
        )


def refuse_no_records(db: Database, source: object, records: Relation) -> None:
    if not records.filter("rejection IS NULL").select("1").limit(1).fetchall():
        (reason,) = db.row("SELECT arg_min(rejection, position) FROM {{ rows }}", rows=records)
        raise InputError(
            source, f"holds no usable records ({reason})" if reason else "holds no records"
        )


def rejects_of(db: Database, name: str, records: Relation) -> Relation:
    return db.sql(
        "SELECT {{ name }} AS file, position, rejection AS reason FROM {{ records }}"
        " WHERE rejection IS NOT NULL",
        name=name,
        records=records,
    )


def check_accounts(read: int, kept: int, filtered: dict[str, int], rejected: int) -> Finding:
    parts = {"kept": kept} | {f"filtered: {why}": n for why, n in filtered.items()}
    parts["rejected"] = rejected
    terms = " + ".join(f"{count:,} {name}" for name, count in parts.items())
    adds_up = read == sum(parts.values())
    summary = f"{read:,} read {'=' if adds_up else 'is not'} {terms}"
    return Finding(adds_up, summary, figures={"read": read} | parts)
