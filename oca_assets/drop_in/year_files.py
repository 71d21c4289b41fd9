"""The files that `extract-oa` writes, one for each year, all from one release."""

from collections.abc import Collection, Iterator, Mapping
from pathlib import Path

import pyarrow.parquet as pq

from oca_assets import __version__
from oca_assets.core.database import Database, Relation
from oca_assets.core.files import digest
from oca_assets.core.outputs import Output
from oca_assets.core.progress import log
from oca_assets.core.settings import Settings
from oca_assets.publishing.recognise import has_columns

_STAMP = "oca_extraction"


class YearFiles:
    def __init__(self, folder: Path, settings: Settings, inputs: Collection[str]) -> None:
        """Fails at once if a file of these years may not be written."""
        self._folder, self._settings = folder, settings
        self._output = Output(folder, "oca-prep extract-oa", self._unlisted, inputs)
        self._output.check(self._path(year).name for year in settings.years)

    def write(
        self,
        db: Database,
        works: Relation,
        origin: Mapping[str, object],
        rows_per_group: int | None,
    ) -> int:
        """`works` has every year. Returns the number of rows in the years that were asked for."""
        settings = self._settings
        method = (settings.counted_types, settings.exclude_retracted, settings.windows)
        stamp = digest(sorted(origin.items()), method, __version__)
        years = [*settings.years, *self._years_to_update(db, works, stamp)]
        with self._output.writing() as aside:
            for year in years:
                rows = works.filter(f"publication_year = {year}")
                path = aside / self._path(year).name
                db.write_parquet(rows, path, {_STAMP: stamp}, rows_per_group)
        return db.count(db.parquet(*map(self._path, settings.years)))

    def _years_to_update(self, db: Database, works: Relation, stamp: str) -> Iterator[int]:
        """Other years of an earlier extraction, which a reader of the folder would mix in."""
        others = [year for year in self._years_there() if year not in self._settings.years]
        own = self._output.own_files() if others else set()
        for year in others:
            path = self._path(year)
            if path.name not in own:
                log.warning(f"{path} is not as extract-oa wrote it, and was left as it is")
                continue
            footer = pq.read_metadata(path)
            if (footer.metadata or {}).get(_STAMP.encode()) == stamp.encode():
                continue
            if footer.num_rows and not db.count(works.filter(f"publication_year = {year}")):
                log.warning(f"{path} is from another snapshot, and this one has no works of {year}")
                continue
            log.info(f"Updating {path} too, so that the folder holds one release")
            yield year

    def _path(self, year: int) -> Path:
        return self._folder / f"openalex_works_{year}.parquet"

    def _years_there(self) -> list[int]:
        paths = self._folder.glob("openalex_works_[12][0-9][0-9][0-9].parquet")
        return sorted(int(path.stem[-4:]) for path in paths)

    def _unlisted(self) -> Iterator[Path]:
        for path in map(self._path, self._years_there()):
            if has_columns(path, ("work_id", "topic_id", "release_date")):
                yield path
