from pathlib import Path

import pytest

from oca_assets.core.errors import OcaError
from oca_assets.core.settings import SECRETS, Settings, load_settings


def test_settings_alone_read_no_environment_and_survive_json(monkeypatch):
    given = load_settings(windows="5,2", memory="1GB", min_median_ratio="10", without=["ror"])
    monkeypatch.setenv("OCA_SCIELO", "articles.bson")
    assert Settings().scielo is None
    assert Settings(**given.model_dump(mode="json")) == given


def test_a_flag_overrides_the_environment_which_overrides_the_file(monkeypatch):
    Path(".env").write_text("OCA_ROR=file\nOCA_SCIELO=file\noca_crossref=file\nOTHER=1\nnot ours\n")
    for name, value in {
        "OCA_ROR": "variable",
        "oca_scielo": "variable",
        "OCA_CROSSREF": "",
    }.items():
        monkeypatch.setenv(name, value)
    settings = load_settings(ror="flag", scielo=None)
    assert (settings.ror, settings.scielo, settings.crossref) == ("flag", "variable", "file")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("folder", ["Produção", "é", "año", "São Paulo/índices"])
def test_an_env_file_as_editors_save_it(encoding, folder):
    Path(".env").write_bytes(f"OCA_HOME={folder}\r\nOCA_WINDOWS=2,4\r\n".encode(encoding))
    assert (load_settings().home, load_settings().windows) == (Path(folder), (2, 4))


def test_utf_8_is_never_taken_for_another_encoding():
    folder = "刻浪懒隶" * 5
    Path(".env").write_text(f"OCA_HOME={folder}\n", "utf-8")
    assert load_settings().home == Path(folder)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"\x89PNG\r\n\x1a\n\0\0\0\x81\x8d\x90", r"^\.env: is not text"),
        (b"OCA_HOME=a\n\nOCA_WINDOWS: 2\n", r"^\.env: line 3 is not of the form NAME=value"),
        (b'OCA_HOME="a\n', r"^\.env: line 1 "),
        (b"OCA_CORECTIONS=a.csv", r"OCA_CORECTIONS in \.env .* did you mean OCA_CORRECTIONS\?"),
        (b"OCA_COUNTED_TYPES=article,reviews", r"^OCA_COUNTED_TYPES: .* did you mean review\?"),
        (b"OCA_WITHOUT=correction", r"^OCA_WITHOUT: .* did you mean corrections\?"),
        (b"OCA_WITHOUT=openalex", "openalex is not an optional input; choose from .*ror"),
        (b"OCA_WITHOUT=ror\nOCA_ROR=ror.zip", "ror is both given and named"),
    ],
)
def test_a_mistake_in_the_env_file_is_named(content, message):
    Path(".env").write_bytes(content)
    with pytest.raises(OcaError, match=message):
        load_settings()


def test_a_misspelt_variable_gets_a_suggestion(monkeypatch):
    monkeypatch.setenv("OCA_LEVEL", "field")
    with pytest.raises(OcaError, match=r"OCA_LEVEL in the environment .* mean OCA_LEVELS\?"):
        load_settings()


def test_new_and_old_types_can_be_counted():
    assert len(load_settings(counted_types="Journal-Article,data-paper").counted_types) == 2


def test_the_upper_layer_decides_whether_an_input_is_left_out(monkeypatch):
    monkeypatch.setenv("OCA_CROSSREF_EVENTS", "events.json")
    monkeypatch.setenv("OCA_WITHOUT", "ror,groups")
    settings = load_settings(without=["crossref-events"], ror="ror.zip")
    assert (settings.crossref_events, settings.ror) == (None, "ror.zip")
    assert settings.without == ("crossref_events", "groups")


def test_no_secret_is_shown(monkeypatch):
    for name in ("SCIELO", "CELERY_BROKER", "POSTGRES_URL", "SEARCH_URL"):
        monkeypatch.setenv(f"OCA_{name}", "scheme://user:hunter2@host")
    settings = load_settings()
    assert "hunter2" not in repr(settings) + settings.model_dump_json(exclude=set(SECRETS))
