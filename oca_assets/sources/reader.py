"""What a run needs of any input."""

import codecs
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from oca_assets.core.database import Database
from oca_assets.core.errors import InputError
from oca_assets.core.files import Location, SourceFile, fingerprint, single_file
from oca_assets.storage.loaded import Loaded


class Reader:
    @property
    def warnings(self) -> Sequence[str]:
        """Of files beside the input that are not read. They change no row, and are not stored."""
        return ()

    def fingerprint(self) -> str | None:
        """It changes whenever the rows may."""
        raise NotImplementedError

    def try_first_records(self, db: Database) -> None:
        """Fail now, and not after hours of scanning, on an input of the wrong kind."""

    def load(self, db: Database, scratch: Path) -> Loaded:
        """Only for an input whose records become a table."""
        raise NotImplementedError


@dataclass(frozen=True)
class SavedFile(Reader):
    """A small file that a person keeps."""

    path: Path
    read: Callable[[Database, Path], Loaded]

    def fingerprint(self) -> str:
        return fingerprint([single_file(self.path)])

    def try_first_records(self, db: Database) -> None:
        refuse_blank(Location.parse(self.path))
        self.read(db, self.path)

    def load(self, db: Database, scratch: Path) -> Loaded:
        return self.read(db, self.path)


def refuse_blank(location: Location, files: Sequence[SourceFile] | None = None) -> None:
    for file in location.files() if files is None else files:
        with file.open() as stream:
            while start := stream.read(4096):
                if start.removeprefix(codecs.BOM_UTF8).strip():
                    return
    raise InputError(location, "holds no records")
