"""`tables/`: the published files under plain names, for those who read them with a glob."""

import shutil
import uuid
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from oca_assets.core.progress import log
from oca_assets.storage.checksums import matches
from oca_assets.storage.home import Home
from oca_assets.storage.manifest import StoredPartition


def link_tables(home: Home, partitions: Iterable[StoredPartition], scratch: Path) -> None:
    for stored in partitions:
        for name, file in stored.links.items():
            shown, kept = home.path / name, home.path / file.path
            if shown.exists() and kept.exists() and shown.samefile(kept):
                continue
            # Copying a home makes two files of one. If either is damaged, the other mends it.
            is_shown = matches(shown, file.checksum or "")
            if not home.is_intact(file):
                if is_shown:
                    log.warning(f"Restored {kept} from {shown}")
                    link(shown, kept, scratch)
            elif is_shown:
                with suppress(OSError):  # it would only save space
                    link(kept, shown, scratch, or_copy=False)
            else:
                link(kept, shown, scratch)


def link(source: Path, target: Path, scratch: Path, or_copy: bool = True) -> None:
    aside = scratch / uuid.uuid4().hex
    try:
        aside.hardlink_to(source)
    except OSError:  # exFAT and some network drives have no hard links
        if not or_copy:
            raise
        shutil.copyfile(source, aside)
    target.parent.mkdir(parents=True, exist_ok=True)
    aside.replace(target)
