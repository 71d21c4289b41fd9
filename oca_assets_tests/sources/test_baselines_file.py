from contextlib import nullcontext
from datetime import date, timedelta
from pathlib import Path

import pyarrow.parquet as pq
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
    assert file.label.settings == {
        "counted_types": ["article", "data-paper", "review", "software-paper"],
        "exclude_retracted": True,
    }


def test_the_order_of_the_rows_does_not_change_the_file(db):
    assert written(db).read_bytes() == written(db, ROWS[::-1]).read_bytes()


def test_another_parquet_file_is_refused(db):
    db.write_parquet(db.parquet(written(db)), Path("other.parquet"))
    with pytest.raises(InputError, match=r"other\.parquet: is not the baselines\.parquet that"):
        read_baselines(Path("other.parquet"))


def test_a_changed_byte_is_noticed(db):
    path = written(
        db, [ROW | {"citations": n, "publications_count": n**3 % 997} for n in range(999)]
    )
    column = pq.read_metadata(path).row_group(0).column(list(ROW).index("publications_count"))
    data = bytearray(path.read_bytes())
    data[column.data_page_offset + 200] ^= 1
    path.write_bytes(data)
    with pytest.raises(InputError, match=r"baselines\.parquet: cannot be read"):
        read_baselines(path).rows(db)


@pytest.mark.parametrize(
    ("maker", "settings", "message"),
    [
        ("release", {"windows": (1,), "min_publications": 3}, None),
        ("api", {"strategies": ("doi",)}, None),
        ("release", {"strategies": ("doi",)}, "OCA_STRATEGIES is doi,pid,title there and doi here"),
        (
            "api",
            {"counted_types": "review,article"},
            "software-paper there and article,review here",
        ),
        ("release", {"exclude_retracted": False}, "RETRACTED is true there and false here"),
        ("input", {}, "was exported from a subset"),
    ],
)
def test_only_the_worlds_cohorts_under_the_same_method_are_taken(db, maker, settings, message):
    file = read_baselines(written(db, maker=maker))
    with pytest.raises(InputError, match=message) if message else nullcontext():
        file.refuse_unless_comparable(Settings(**settings))


@pytest.mark.parametrize("sign", [1, -1])
def test_a_file_may_be_92_days_from_the_works(db, sign):
    file = read_baselines(written(db))
    file.refuse_unless_near(date(2026, 3, 1) + sign * timedelta(92))
    with pytest.raises(InputError, match="is of 2026-03-01, 93 days from the works"):
        file.refuse_unless_near(date(2026, 3, 1) + sign * timedelta(93))
    with pytest.raises(InputError, match="no date"):
        file.refuse_unless_near(None)
