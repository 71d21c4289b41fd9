"""Large years are built one by one, but their works are found in one pass over the snapshot."""

import shutil
import uuid
from collections.abc import Callable
from dataclasses import replace

from oca_assets.core.database import Relation
from oca_assets.defs.partition_files import Batch
from oca_assets.defs.resources import HomeResource


def in_one_pass(
    home: HomeResource, rows: Callable[[Batch], Relation]
) -> Callable[[Batch], Relation]:
    """For `rows` that hold nothing in memory, since they are asked for all the years at once."""
    name = uuid.uuid4().hex

    def of_the_batch(batch: Batch) -> Relation:
        folder = home.scratch / name
        if not folder.exists():
            if not batch.later_years:
                return rows(batch)
            folder.mkdir()
            years = [*batch.years, *batch.later_years]
            batch.db.write_parquet_by(rows(replace(batch, years=years)), "publication_year", folder)
        (year,) = batch.years
        for done in (path for path in folder.iterdir() if int(path.name.split("=")[1]) < year):
            shutil.rmtree(done)
        files = sorted(folder.glob(f"publication_year={year}/*"))
        return batch.db.parquet(*files) if files else rows(batch).limit(0)

    return of_the_batch
