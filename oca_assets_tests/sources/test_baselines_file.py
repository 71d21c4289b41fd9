from datetime import date
from pathlib import Path

import pytest

from oca_assets.core.database import records
from oca_assets.core.errors import InputError
from oca_assets.core.settings import Settings
from oca_assets.schema.indicators import COHORT_BASELINES
from oca_assets.sources.baselines import Label, read_baselines, write_baselines

ROW = dict.fromkeys(COHORT_BASELINES.types()) | {
    "category_level": "field",
    "publication_year": 2020,
    "category_openalex_id": "https://openalex.org/fields/11",
    "span": "all_time",
}
ROWS = [ROW | {"citations": n, "publications_count": 100 - n} for n in range(3)]


def written(db, rows=ROWS, maker="api", counted_on=date(2026, 3, 1)):
    path = Path("baselines.parquet")
    label = Label.of(maker, counted_on, Settings())
    write_baselines(db.from_records(rows, COHORT_BASELINES.types()), label, path)
    return path


def test_a_file_gives_back_its_rows_and_its_label(db):
    file = read_baselines(written(db))
    assert records(file.rows(db).order("citations")) == ROWS
    assert (file.label.maker, file.label.counted_on) == ("api", date(2026, 3, 1))
    assert file.label.settings == {"counted_types": ["article"], "exclude_retracted": False}


def test_the_order_of_the_rows_does_not_change_the_file(db):
    assert written(db).read_bytes() == written(db, ROWS[::-1]).read_bytes()


def test_another_parquet_file_is_refused(db):
    db.write_parquet(db.parquet(written(db)), Path("other.parquet"))
    with pytest.raises(InputError, match=r"other\.parquet: is not the baselines\.parquet that"):
        read_baselines(Path("other.parquet"))
