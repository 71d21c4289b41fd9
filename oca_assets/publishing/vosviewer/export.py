"""`oca export --format vosviewer`: a map file and a network file for each network."""

import re
from pathlib import Path

from oca_assets.core.database import Database, Relation
from oca_assets.core.errors import InputError
from oca_assets.core.outputs import Output
from oca_assets.core.progress import log
from oca_assets.core.text import short
from oca_assets.publishing.vosviewer.networks import Network, networks
from oca_assets.storage.results import Results

MAX_ITEMS = 5000
_FEWEST_ITEMS = 3  # that VOSviewer opens


def export_networks(results: Results, out: Path, max_items: int | None = None) -> None:
    found = list(networks(results))
    if not found:
        raise InputError(
            results.home,
            "has no network for VOSviewer; build it with --citations or --observatory",
        )
    # An earlier export's network must not pass for one of these.
    output = Output(out, "oca export --format vosviewer")
    with output.writing(replacing=lambda _: True) as aside:
        for network in found:
            with results.db.scope():
                write_network(results.db, network, max_items or MAX_ITEMS, aside, out)
        if not any(aside.iterdir()):
            raise InputError(results.home, "has no links in these years; nothing was written")


def write_network(db: Database, network: Network, max_items: int, aside: Path, out: Path) -> None:
    """Into `aside`, from where the files will move to `out`."""
    numbered = "row_number() OVER (ORDER BY priority DESC, item) AS id"
    every = db.store(network.items.select(f"{numbered}, * EXCLUDE (priority)"))
    items = every.filter(f"id <= {max_items}")
    links = db.store(
        db.query(
            "publishing/vosviewer/links.sql",
            pairs=network.pairs,
            items=items,
            is_directed=network.is_directed,
        )
    )
    count, links_count = db.count(items), db.count(links)
    if not links_count:
        log.warning(f"No two {network.name} are linked, so there is no such network")
        return
    stem = f"vosviewer_{network.name}"
    log.info(
        f"Writing {out / stem}_map.txt and _network.txt: {count:,} {network.name}, "
        f"{links_count:,} links"
    )
    if left_out := db.count(every) - count:
        log.warning(f"{left_out:,} more {network.name} are left out; --max-items takes more")
    if count < _FEWEST_ITEMS:
        log.warning(f"VOSviewer needs at least {_FEWEST_ITEMS} {network.name} for a map")
    _write_map(items, aside / f"{stem}_map.txt")
    db.execute(
        "COPY (FROM {{ links }} ORDER BY ALL) TO {{ path }}"
        " (FORMAT csv, DELIMITER '\t', HEADER false, PRESERVE_ORDER true)",
        links=links,
        path=aside / f"{stem}_network.txt",
    )


def _write_map(items: Relation, path: Path) -> None:
    lines = [[name for name in items.columns if name != "item"]]
    for id_, item, label, url, *figures in items.order("id").fetchall():
        numbers = ("NaN" if value is None else str(round(value, 4)) for value in figures)
        lines.append([str(id_), _label(label, item), url or "", *numbers])
    path.write_text("".join("\t".join(line) + "\n" for line in lines), "utf-8", newline="\n")


def _label(name: str | None, item: str) -> str:
    """VOSviewer has no documented way to quote a quote, and its manual opens these files in Excel,
    which would run a formula.
    """
    text = " ".join(short(name).split()) or short(item)
    text = re.sub("^(?=[=+@-])", "'", text.replace('"', "'"))
    return f'"{text}"' if "," in text or ";" in text else text
