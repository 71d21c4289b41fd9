import threading
import time
from email.utils import formatdate
from pathlib import Path

import pytest
from pydantic import BaseModel

from oca_assets.core import http
from oca_assets.core.http import Client, HttpError
from oca_assets.drop_in.remote import local_parquet_files
from oca_assets_tests.support.web import Reply, Scripted, serving

KEY = "k3y-of-the-test"
GOOD = Reply({"n": 1})


@pytest.fixture(autouse=True)
def waits(monkeypatch):
    seconds = []
    monkeypatch.setattr(time, "sleep", seconds.append)
    return seconds


def get(service, **options):
    with Client(service.url, **options) as client:
        return client.get("items", {"q": "a b"}, dict[str, int])


@pytest.mark.parametrize(
    "fault", [Reply(b"", 503), Reply({"n": 1}, is_cut=True), Reply(b"<html>Sign in</html>")]
)
def test_a_passing_fault_is_tried_again_after_longer_and_longer_waits(fault, waits):
    with serving(Scripted(fault, fault, fault, GOOD)) as service:
        assert get(service) == {"n": 1}
    assert waits == [1, 2, 4]
    assert {request.target for request in service.requests} == {"/items?q=a+b"}


def test_a_lasting_fault_ends_with_its_cause():
    with serving(Scripted(Reply(b"", 502))) as service, pytest.raises(HttpError) as caught:
        get(service)
    assert str(caught.value) == f"{service.url}: the server answered 502 Bad Gateway"
    assert len(service.requests) == 6


def test_a_silent_server_is_not_waited_for(monkeypatch):
    monkeypatch.setattr(http, "TIMEOUT_SECONDS", (5, 0.01))
    release = threading.Event()
    with serving(Scripted(GOOD)) as service:
        service.fault = lambda request: release.wait(30) and None
        with pytest.raises(HttpError, match="ReadTimeout"):
            get(service)
        release.set()


@pytest.mark.parametrize(("header", "wait"), [("17", 17), ("soon", 1), (formatdate(0), 1)])
def test_retry_after_is_obeyed(header, wait, waits):
    with serving(Scripted(Reply({}, 429, {"Retry-After": header}), GOOD)) as service:
        assert get(service) == {"n": 1}
    assert waits == [wait]


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (Reply({}, 429, {"Retry-After": 7200}), "try again in 120 min"),
        (Reply({"message": "bad\nfilter"}, 400), r"400 Bad Request.*bad\\nfilter"),
        (Reply({"n": "many"}), "not of the expected form, at n"),
        (Reply({"quota": "spent"}, 429), "the quota is spent"),
    ],
)
def test_what_waiting_cannot_mend_stops_at_once(reply, cause, waits):
    with serving(Scripted(reply)) as service, pytest.raises(HttpError, match=cause):
        get(service, explain=lambda reply: "the quota is spent" if "quota" in reply.text else None)
    assert (len(service.requests), waits) == (1, [])


class Page(BaseModel):
    results: list[int]


@pytest.mark.parametrize(
    ("body", "fault"),
    [
        ({"hits": []}, "lacks results"),
        ({"results": [1, None]}, "is not of the expected form, at results.1"),
        ([], "is not of the expected form, at its top level"),
        (b"<html>Sign in</html>", "is not JSON"),
    ],
)
def test_a_reply_that_breaks_the_protocol_names_its_request(body, fault):
    with serving(Scripted(Reply(body))) as service, pytest.raises(HttpError) as caught:
        Client(service.url).get("items", {"filter": "year:2020", "cursor": "*"}, Page)
    request = "GET /items?filter=year:2020&cursor=*"
    assert str(caught.value) == f"{service.url}: the reply to {request} {fault}"


def test_a_write_is_never_sent_twice():
    with serving(Scripted(Reply(b"", 503), Reply(b"", 403))) as service:
        client = Client(service.url)
        with pytest.raises(HttpError) as caught:
            client.send("POST", "items", lambda reply: None, json={})
        assert (caught.value.status, len(service.requests)) == (503, 1)
        assert client.send("POST", "items", lambda reply: reply.status_code, accept=[403]) == 403


def test_requests_are_paced(waits, monkeypatch):
    monkeypatch.setattr(time, "monotonic", lambda: 100.0)
    with serving(Scripted(GOOD)) as service, Client(service.url, per_second=4) as client:
        for _ in range(3):
            client.get("items", {}, dict)
    assert waits == [0.25, 0.25]


def test_a_key_that_the_server_echoes_is_in_no_message(caplog):
    caplog.set_level("DEBUG")
    echo = Reply({"message": f"{KEY} is too fast"}, 429)
    with serving(Scripted(echo)) as service, pytest.raises(HttpError, match="too fast") as caught:
        get(service, secret_headers={"Authorization": f"Bearer {KEY}"})
    assert "trying again" in caplog.text
    assert KEY not in caplog.text + str(caught.value)


def test_a_key_goes_to_its_own_host_only(monkeypatch):
    Path("netrc").write_text("machine 127.0.0.1 login other password thing")
    monkeypatch.setenv("NETRC", "netrc")
    secrets = {"X-ApiKey": KEY, "Authorization": f"Bearer {KEY}"}
    with (
        serving(Scripted(GOOD)) as other,
        serving(Scripted(Reply(b"", 302, {"Location": other.url}))) as own,
    ):
        assert get(own, secret_headers=secrets) == {"n": 1}
    assert {name: own.requests[0].headers[name] for name in secrets} == secrets
    assert KEY not in str(other.requests[0].headers)


def test_a_download_that_breaks_starts_again(tmp_path):
    data = bytes(range(256)) * 20_000
    with serving(Scripted(Reply(data, is_cut=True), Reply(data))) as service:
        (file,) = local_parquet_files(f"{service.url}/rows.parquet?token=abc", tmp_path, None)
    assert file.read_bytes() == data
    assert service.requests[-1].target == "/rows.parquet?token=abc"


def test_a_failed_download_names_its_url_without_the_credentials(tmp_path):
    with serving(Scripted(Reply(b"", 404))) as service:
        url = service.url.replace("//", "//user:secret@") + "/rows.parquet?token=abc"
        with pytest.raises(HttpError) as caught:
            local_parquet_files(url, tmp_path, None)
    assert str(caught.value) == f"{service.url}/rows.parquet: the server answered 404 Not Found"
