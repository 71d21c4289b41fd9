"""What a refresh will read and the disk that it needs, said before it begins."""

import shutil
from collections.abc import Iterator
from pathlib import Path

from oca_assets.build.builder import Builder, current_facts
from oca_assets.build.recipes import all_partitions
from oca_assets.build.status import MONGODB, settings_at
from oca_assets.core.errors import OcaError
from oca_assets.core.files import Location, SourceFile
from oca_assets.core.progress import log
from oca_assets.core.settings import Settings
from oca_assets.core.text import size_text
from oca_assets.sources.entities.folder import EntityFolder
from oca_assets.sources.inputs import sources_of
from oca_assets.sources.openalex.scan import Scan
from oca_assets.sources.openalex.size import estimate_works
from oca_assets.storage.commits import shard_files
from oca_assets.storage.editions import removable, size_of
from oca_assets.storage.origins import outdated_facts

# In bytes; "Disk" in docs/performance.md says where they come from.
_CACHE = {"always": 110, "observatory": 140, "citations": 30}  # for each work of the snapshot
_WHILE_BUILDING = {"always": 30, "citations": 120}  # the same
_TABLES = {"always": 140, "observatory": 1100}  # for each work of the years that are built
_SPILL = {"observatory": 150}  # for each work of one year, beyond what its tables will take
_YEARS_IN_A_RELEASE = 40  # if all were as large as the recent ones
# What is kept of the other inputs, as a share of their size.
_KEPT_OF_ENTITIES, _KEPT_OF_DUMPS = 0.5, 0.1


def forecast(builder: Builder, settings: Settings) -> None:
    """Raises if the disk has too little room."""
    home, tables, scan = builder.writer.home, builder.tables, builder.inputs.reader("openalex")
    assert isinstance(scan, Scan)
    unread, other = scan.files_left(), list(_other_files(builder))
    is_new = bool(unread) or scan.fingerprint() != tables.input_facts().get("openalex")
    years = len(settings.years) if is_new else _years_out_of_date(builder, settings)
    if not (years or other):
        return

    def per_work(costs: dict[str, int]) -> float:
        return sum(cost for group, cost in costs.items() if getattr(settings, group, True))

    files = [item.file for item in scan.snapshot.files if item.kind == "works"]
    works, of_the_years = estimate_works(files, settings.years)
    in_a_year = of_the_years / len(settings.years)
    if scan.snapshot.is_whole_release:  # whose files differ too much for one to tell
        in_a_year = works / _YEARS_IN_A_RELEASE
    left = sum(file.size for file in unread)
    share_left = min(1, left / max(1, sum(file.size for file in files)))
    needed = works * share_left * per_work(_CACHE)
    needed += years * in_a_year * per_work(_TABLES)
    needed += (works * per_work(_WHILE_BUILDING) + in_a_year * per_work(_SPILL)) * bool(years)
    needed += sum(file.size * share for file, share in other)
    if settings.citations:  # what a stopped run has written of the graph has its room already
        manifest = home.manifest().model_copy(update={"pending": []})
        written = size_of(removable(home, manifest, shard_files(home)))
        needed -= min(written, works * _WHILE_BUILDING["citations"] * bool(years))
    free = shutil.disk_usage(home.path).free

    count, size = len(unread) + len(other), left + sum(file.size for file, _ in other)
    reading = (
        f"{size_text(size)} in {count:,} file{'s' * (count != 1)}" if count else "no input again"
    )
    log.info(
        f"This run reads {reading}, and needs about {size_text(needed)} of {size_text(free)} free"
    )
    if kept := size_of(_replaced(builder)):
        # They are on the disk already, so they add nothing to the need. But they are not freed.
        log.info(
            f"Afterwards {size_text(kept)} of the present tables stay, as the edition previous"
        )
    if needed > free and settings.check_disk:
        raise OcaError(
            f"{settings.home}: its disk has {size_text(free)} free, and this run needs about "
            f"{size_text(needed)}. Nothing was changed. Make room, choose another --home or fewer "
            "years, or set OCA_CHECK_DISK=0 to try anyway"
        )


def _replaced(builder: Builder) -> Iterator[Path]:
    facts = [source.fact for source in sources_of(builder.settings)]
    current = current_facts(builder.recipes, builder.published, builder.inputs, facts)
    for stored in builder.published.current().all:
        if outdated_facts(stored.origin, current) and not stored.row_files:
            yield builder.writer.home.path / stored.file.path


def _years_out_of_date(builder: Builder, settings: Settings) -> int:
    outdated = builder.tables.outdated(all_partitions(settings), builder.current)[0]
    return len({each.year for partitions in outdated.values() for each in partitions} - {None})


def _other_files(builder: Builder) -> Iterator[tuple[SourceFile, float]]:
    """Those of the other inputs that changed, each with the share of it that is kept."""
    settings, inputs, read = builder.settings, builder.inputs, builder.tables.input_facts()
    # A collection's size is known only by reading it, and lists of journals are small.
    unsized = ("openalex", "journals", *settings_at(settings, MONGODB))
    for source in sources_of(settings):
        reader = inputs.reader(source.fact)
        if isinstance(reader, EntityFolder):
            files, share = reader.files(), _KEPT_OF_ENTITIES
        elif reader and source.fact == source.setting and source.setting not in unsized:
            given = Location.parse(str(getattr(settings, source.setting)), settings.s3_anonymous)
            files, share = given.files(), _KEPT_OF_DUMPS
        else:
            continue
        if inputs.fingerprint(source.fact) != read.get(source.fact):
            yield from ((file, share) for file in files)
