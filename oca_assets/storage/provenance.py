"""The id of a set of results.

An origin tells an input by its files' names and times, which is quick, but holds on one machine
only. The id tells it by its content.
"""

from oca_assets.core.files import digest
from oca_assets.schema.sources import OPENALEX_SCAN
from oca_assets.schema.tables import TABLES, TABLES_BY_NAME
from oca_assets.storage.manifest import Input, Provenance, Tables
from oca_assets.storage.origins import code_fact, combined

_SNAPSHOT = OPENALEX_SCAN.inputs[0]
_NO_FILES = ("baselines_label",)  # it is its own content


def provenance_of(tables: Tables, is_synthetic: bool) -> Provenance:
    """Of the tables that are up to date. Which years and levels they have makes no difference."""
    current = tables.current()
    # An input's own table decides nothing until the results are built from it.
    facts = combined(
        stored.origin
        for stored in current.all
        if stored.table in TABLES_BY_NAME and _SNAPSHOT in stored.origin
    )
    facts.pop("duckdb", None)  # it decides only the numbers that tables are joined on
    inputs = {}
    for table in TABLES:
        stored = current.get(table.name)
        for fact in (f for f in table.inputs if facts.get(f) and f not in _NO_FILES):
            name, _, own = facts[fact].rpartition(" ")
            if stored and stored.content and fact == table.inputs[0]:
                read = (d for by, d in stored.content.items() if not by or code_fact(by) in facts)
                own = digest(*read)
            # A server's address is not for a published page.
            inputs[fact] = Input(fact=fact, name="MongoDB" if "://" in name else name, digest=own)
    facts |= {fact: each.digest for fact, each in inputs.items()}
    known = {fact: value for fact, value in sorted(facts.items()) if value is not None}
    release = facts.get("release_date")
    return Provenance(
        id=f"{release or 'undated'}-{digest(known, is_synthetic)[:12]}",
        release_date=release,
        inputs=list(inputs.values()),
        facts=known,
    )
