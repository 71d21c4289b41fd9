"""No message shows a password, however its URL is mistyped. None of these reaches a server."""

import pytest

from oca_assets.cli.oca import main
from oca_assets.core.errors import without_credentials
from oca_assets_tests.support.commands import command

MISTYPED = [
    "mongodb:/u:hunter2@127.0.0.1",
    "mongodb:u:hunter2@127.0.0.1",
    "mongodb//u:hunter2@127.0.0.1",
    "mongodb;//u:hunter2@127.0.0.1",
    "mongo://u:hunter2@127.0.0.1/db",
    "u:hunter2@127.0.0.1",
    "u:hunter2@mongodb://127.0.0.1",
    "u:hunter2 hunter2/hunter2@hunter2?hunter2@127.0.0.1",
    "mongo://u:hunter2%40127.0.0.1",
    "mongodb:/u:hunter2.127.0.0.1",
    "https:/127.0.0.1/f?token=hunter2",
    "ftp://127.0.0.1/f?token=hunter2@hunter2",
]


@pytest.mark.parametrize("url", MISTYPED)
def test_a_mistyped_url_in_any_place(url):
    for arguments in [
        ("oca", "run", "--openalex", url),
        ("oca", "export", "--out", "out", "--home", url),
        ("oca-prep", "prepare-scielo", "--output-jsonl", "a.jsonl", "--input", url),
        ("oca-metrics", "--parquet", url),
        ("oca-metrics", "--index", url),
    ]:
        said = command(*arguments, status=1).err
        assert "error: " in said
        assert "hunter2" not in said


@pytest.mark.parametrize("url", MISTYPED)
def test_the_parser_quotes_no_password(url, capsys):
    for arguments in [
        [url],
        ["run", url],
        ["run", "--sceilo", url],
        ["run", f"--sceilo={url}"],
        ["run", f"--s={url}"],
        ["run", "--level", url],
        ["run", f"--end-year={url}"],
        ["run", "--scielo", *url.split(), "more"],
    ]:
        with pytest.raises(SystemExit):
            main(arguments)
        said = capsys.readouterr().err
        assert "error: " in said
        assert "hunter2" not in said


@pytest.mark.parametrize(
    "location",
    [
        "/data/me@work/works.gz",
        "/data/2026-01-01T10:30/works.gz",
        "/data/s3/what?.json",
        "s3://bucket/updated=10:30/part.gz",
        "mongodb://127.0.0.1:27017,127.0.0.1:27018/db",
        "https://[::1]:9200/index",
    ],
)
def test_a_location_without_credentials_is_shown_whole(location):
    assert without_credentials(location) == location
