"""S3, configured by the variables and files that the AWS tools use."""

import os
import re
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar
from urllib.parse import quote

import tenacity
from pyarrow import fs

from oca_assets.core.errors import first_line
from oca_assets.core.progress import log

T = TypeVar("T")

OUTAGE_SECONDS = 15 * 60
LONGEST_WAIT_SECONDS = 30
_FIRST_CONTACT_ATTEMPTS = 4

_OPENALEX_BUCKET = "openalex"
_CREDENTIAL_VARIABLES = (
    "AWS_ACCESS_KEY_ID",
    "AWS_PROFILE",
    "AWS_SHARED_CREDENTIALS_FILE",
    "AWS_WEB_IDENTITY_TOKEN_FILE",
    "AWS_CONTAINER_CREDENTIALS_RELATIVE_URI",
    "AWS_CONTAINER_CREDENTIALS_FULL_URI",
)
# Arrow raises OSError for everything, so only its text tells an outage from a refusal.
_NO_ANSWER = re.compile(r"AWS Error NETWORK_CONNECTION")
_OUTAGE = re.compile(
    r"AWS Error (NETWORK_CONNECTION|INTERNAL_FAILURE|SERVICE_UNAVAILABLE|SLOW_DOWN|THROTTLING"
    r"|REQUEST_TIMEOUT|\w+ \(HTTP status (408|429|5\d\d)\))"
)

# The region of each bucket that has answered this process, by endpoint and name.
_regions: dict[tuple[str | None, str], str] = {}


def s3_filesystem(bucket: str, anonymous: bool | None) -> fs.S3FileSystem:
    return fs.S3FileSystem(
        anonymous=_is_unsigned(bucket, anonymous),
        region=_region(bucket),
        endpoint_override=_endpoint(),
        connect_timeout=30,
        request_timeout=120,
        retry_strategy=fs.AwsStandardS3RetryStrategy(max_attempts=1),  # see `outlast_outage`
    )


def outlast_outage(path: str, request: Callable[[], T]) -> T:
    """Repeat a request for `path`, which starts with its bucket, while S3 is down."""
    bucket = path.partition("/")[0]

    def gives_up(state: tenacity.RetryCallState) -> bool:
        # An address that has never answered is more likely wrong than down.
        if (_endpoint(), bucket) not in _regions and _NO_ANSWER.search(_failure(state)):
            return state.attempt_number >= _FIRST_CONTACT_ATTEMPTS
        return (state.seconds_since_start or 0) >= OUTAGE_SECONDS

    def announce(state: tenacity.RetryCallState) -> None:
        if state.attempt_number == _FIRST_CONTACT_ATTEMPTS:
            patience = f"trying again for up to {OUTAGE_SECONDS // 60} minutes"
            log.warning(f"s3://{path}: {patience} ({_failure(state)})")

    answer = tenacity.Retrying(
        retry=tenacity.retry_if_exception(lambda error: bool(_OUTAGE.search(str(error)))),
        wait=tenacity.wait_random_exponential(max=LONGEST_WAIT_SECONDS),
        stop=gives_up,
        before_sleep=announce,
        reraise=True,
    )(request)
    _regions.setdefault((_endpoint(), bucket), _configured_region())
    return answer


def _failure(state: tenacity.RetryCallState) -> str:
    return first_line(state.outcome and state.outcome.exception())


def _is_unsigned(bucket: str, anonymous: bool | None) -> bool:
    # OpenAlex's bucket can refuse a signed request. One on another server may be a private copy.
    if bucket == _OPENALEX_BUCKET and (anonymous is None or not _endpoint()):
        return True
    if anonymous is not None:
        return anonymous
    # Left to itself, the client would wait on the cloud's metadata address for credentials.
    return not (
        any(os.environ.get(name) for name in _CREDENTIAL_VARIABLES)
        or Path("~/.aws/credentials").expanduser().exists()
    )


def _endpoint() -> str | None:
    url = os.environ.get("AWS_ENDPOINT_URL_S3") or os.environ.get("AWS_ENDPOINT_URL")
    return (url if "://" in url else f"https://{url}").rstrip("/") if url else None


def _configured_region() -> str:
    return os.environ.get("AWS_REGION") or os.environ.get("AWS_DEFAULT_REGION") or "us-east-1"


def _region(bucket: str) -> str:
    """S3 names a bucket's region in its answer to anyone, even when it refuses or redirects.

    Arrow's own look-up would ask Amazon whatever the endpoint is.
    """
    import requests

    key, configured = (_endpoint(), bucket), _configured_region()
    if key not in _regions:
        server = _endpoint() or f"https://s3.{configured}.amazonaws.com"
        try:
            answer = requests.head(f"{server}/{quote(bucket)}", timeout=10, allow_redirects=False)
        except requests.RequestException:
            return configured  # the request that follows says what is wrong
        if answer.status_code >= 500:
            return configured
        _regions[key] = answer.headers.get("x-amz-bucket-region") or configured
    return _regions[key]
