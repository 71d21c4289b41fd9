"""What is found out before the scan starts."""

from pathlib import Path

import pytest

from oca_assets.core.errors import InputError
from oca_assets.core.settings import SOURCES, Settings
from oca_assets.sources.inputs import Inputs
from oca_assets_tests.support.inputs import record, work, write

INDEX = "id,citing,cited\noci:061-062,omid:br/061,omid:br/062\n"


def check(**given):
    given = {"openalex": write("works.jsonl", [work(1)])} | given
    Inputs(Settings(observatory=True, **{k: str(v) for k, v in given.items()})).try_all()


@pytest.mark.parametrize("name", SOURCES)
def test_a_wrong_path_names_the_flag_and_the_variable(name, tmp_path):
    with pytest.raises(InputError) as error:
        check(**{name: "nowhere"})
    path, _, cause = str(error.value).partition(": ")
    assert Path(path).absolute() == tmp_path / "nowhere"
    assert cause.endswith(f" (given by --{name.replace('_', '-')} or OCA_{name.upper()})")


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("scielo", [work(1)], "no usable records"),
        ("crossref", [work(1)], "DOI is not a DOI"),
        ("crossref", '{"items": [{"DOI": "10.1/a"}, {"DO', "truncated"),
        ("unpaywall", [{"DOI": "10.1/a"}], "doi is not a DOI"),
        ("crossref_events", "", "holds no records"),
        ("ror", [{"id": "https://ror.org/02mgtg880", "name": "Old"}], "schema v2"),
        ("opencitations", INDEX, "Put OpenCitations Meta"),
        ("opencitations", "a;b\n", "header with citing and cited"),
    ],
    ids=range(8),
)
def test_a_dump_of_the_wrong_kind_is_refused(name, content, message):
    with pytest.raises(InputError, match=f"the-dump: .*{message}"):
        check(**{name: write("the-dump", content)})


def test_a_few_bad_records_are_left_to_the_full_read():
    write("oc/index.csv", INDEX)
    write("oc/meta.csv", "id\nomid:br/062 doi:10.1/a\n")
    write("crossref/0.jsonl", "")
    write("crossref/1.jsonl", [{"DOI": "10.1/a"}])
    dump = write("articles.jsonl", [b"junk\n", record("A")])
    assert check(scielo=dump, opencitations="oc", crossref="crossref") is None
