"""imports.toml and the dates of a run, with a newcomer's mistakes."""

import re
from datetime import datetime
from pathlib import Path

import pytest

from oca_assets.core.errors import InputError
from oca_assets.imports import months
from oca_assets.imports.config import load_config
from oca_assets_tests.support.commands import oca

FILE = Path("imports.toml")
NAMED = '[institution]\nname = "Université"\n'


def test_init_writes_a_file_that_asks_nobody_and_never_replaces_one():
    oca("imports", "init")
    assert "institution.name: is empty" in oca("imports", "run", status=1).err
    filled = FILE.read_text().replace('name = ""', 'name = "U"')
    FILE.write_text(filled)
    assert "names no source" in oca("imports", "run", "--from", "2025", status=1).err
    assert "nowhere to deposit" in oca("imports", "deposit", status=1).err
    assert "exists already" in oca("imports", "init", status=1).err
    assert FILE.read_text() == filled
    assert not Path("oca-data").exists()


def test_every_example_in_the_template_is_valid():
    oca("imports", "init")
    text = FILE.read_text().replace('name = ""', 'name = "U"')
    FILE.write_text(re.sub(r"(?m)^# (?!csv)(?=\[[\w.]+\]|\w+ = )", "", text))
    config = load_config(FILE)
    assert len(config.sources.apis) == 6
    assert config.staff.file == Path("staff.xlsx").absolute()


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_the_file_is_read_as_editors_save_it(encoding):
    page = "https://x.example/handle/123456789/2"
    text = NAMED + f'[types.Article]\nfrom = "ar"\ncollection = "{page}"'
    FILE.write_text(text, encoding, newline="\r\n")
    config = load_config(FILE)
    assert config.institution.name == "Université"
    assert config.types["Article"].collection == "123456789/2"


@pytest.mark.parametrize(
    ("more", "cause"),
    [
        ("scopus_id = 6", "institution.scopus_id is not known; did you mean scopus_ids?"),
        ("[sources.scoups]", "sources.scoups is not known; did you mean scopus?"),
        ('[types.A]\nform = "x"', "types.A.form is not known; did you mean from?"),
        ('licences = ["cc-by"]', "it belongs under [files]"),
        ('[sources]\nquery = "x"', "it belongs under [sources.wos] or"),
        ('[sources.wos]\napi_key = "hidden"', "come from the environment"),
        ("[repository]\npassword = hidden", 'line 4, column 12); text needs "quotes"'),
        ("ror = “02s376052”", "use straight quotes"),
        ('[staff]\nfile = "C:\\Users\\staff.csv"', "write a path with /"),
        ('[staff]\nfile = "data\\new.csv"', "write a path with /"),
        ('ror = "grid.1.a"', "institution.ror: grid.1.a is not a ROR id"),
        ('email = "library"', "institution.email: is not an e-mail address"),
        ('name_patterns = ["*"]', "would match every institution"),
        ('[files]\nlicences = ["CC-BY-4.0"]', "did you mean cc-by?"),
        ('[types.A]\nfrom = "x"\ncollection = "Articles"', "expected the collection's UUID"),
        ('[types.A]\nfrom = "x"\n[types.B]\nfrom = "X"', '"X" is under both "A" and "B"'),
        ("[types.A]", "types.A.from is missing"),
        ("[institution]", "it is given twice"),
    ],
)
def test_a_mistake_is_named_with_its_fix(more, cause):
    FILE.write_text(NAMED + more + "\n")
    with pytest.raises(InputError, match=f"^imports.toml: .*{re.escape(cause)}") as raised:
        load_config(FILE)
    assert "hidden" not in str(raised.value)


@pytest.mark.parametrize(
    ("dates", "cause"),
    [
        (("--from", "03/04/2025"), "--from: 03/04/2025 is not a date"),
        (("--from", "2025", "--to", "2025-02-30"), "--to: 2025-02-30 is not a date"),
        (("--from", "2025-03-20", "--to", "2025-03-10"), "is after --to 2025-03-10"),
        (("--from", "2999"), "is after today"),
        (("--to", "2025"), "need --from"),
        (("--from", "2025"), "imports.toml: does not exist; `oca imports init` writes one"),
    ],
)
def test_wrong_dates_are_refused(dates, cause):
    assert cause in oca("imports", "run", *dates, status=1).err


@pytest.mark.parametrize(
    ("month", "max_age_days", "since"),
    [
        ("2024-12", None, "2025-01-01T00:00Z"),
        ("2025-03", None, "2025-03-15T00:00Z"),
        ("2025-03", 7, "2025-03-15T00:00Z"),
        ("2025-02", 7, "2025-03-08T10:00Z"),
        ("2025-02", 0, "2025-03-15T10:00Z"),
    ],
)
def test_replies_from_before_a_month_ended_do_not_stand_for_it(month, max_age_days, since):
    now = datetime.fromisoformat("2025-03-15T10:00Z")
    assert months.kept_since(month, max_age_days, now) == datetime.fromisoformat(since)
