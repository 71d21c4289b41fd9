"""The demo's home, with the sample that it is built from."""

import json
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from oca_assets.core.atomic import move_into_place, scratch_folder
from oca_assets.core.settings import SOURCES, Settings
from oca_assets.storage.checksums import checksum, matches
from oca_assets.storage.home import SAMPLE, Home

DEMO_HOME = Path("oca-demo")
SAMPLE_VERSION = "3"  # of `write_demo`
SAMPLE_NOTICE = "No source is set, so this works on the synthetic sample in ./oca-demo"


def sample_settings(settings: Settings, home: Path = DEMO_HOME) -> Settings:
    """The method's settings stay; no real input, home or server does."""
    sample = home / SAMPLE
    return settings.model_copy(
        update=dict.fromkeys([*SOURCES, "search_url"])
        | {
            "home": home,
            "without": (),
            "openalex": str(sample / "openalex"),
            "scielo": str(sample / "articles.bson"),
            "journals": (sample / "journals.xlsx",),
            "entities": True,
            "observatory": True,
            "orcid": str(sample / "orcid.tar.gz"),
            "funder_registry": str(sample / "funder_registry.rdf"),
            "citations": True,
        }
    )


def prepare_sample(home: Home) -> None:
    """Writes its files one by one, so that whatever else is in the folder stays."""
    sample, version = home.path / SAMPLE, SAMPLE_VERSION
    listing = sample / ".files.json"
    with home.lock("sample"):
        with suppress(FileNotFoundError, ValueError, KeyError):
            listed = json.loads(listing.read_text())[version]
            if all(matches(sample / name, expected) for name, expected in listed.items()):
                return
        from oca_assets.sample.corpus import write_demo

        with scratch_folder(home.path) as scratch:
            write_demo(scratch)
            files = [path.relative_to(scratch) for path in scratch.rglob("*") if path.is_file()]
            checksums = {name.as_posix(): checksum(scratch / name) for name in files}
            (scratch / listing.name).write_text(json.dumps({version: checksums}))
            for path in list(_earlier_files(listing)):
                path.unlink()
                with suppress(OSError):  # it holds other files
                    path.parent.rmdir()
            for name in (*files, Path(listing.name)):
                move_into_place(scratch / name, sample / name)


def _earlier_files(listing: Path) -> Iterator[Path]:
    """Those of an earlier sample, which would lie unread in the new one's snapshot."""
    sample = listing.parent
    with suppress(FileNotFoundError, ValueError):
        for listed in json.loads(listing.read_text()).values():
            yield from (sample / n for n, sha in listed.items() if matches(sample / n, sha))
