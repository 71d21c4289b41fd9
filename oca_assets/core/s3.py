"""S3, configured by the variables and files that the AWS tools use."""

import os
from pathlib import Path

from pyarrow import fs

_CREDENTIAL_VARIABLES = (
    "AWS_ACCESS_KEY_ID",
    "AWS_PROFILE",
    "AWS_SHARED_CREDENTIALS_FILE",
    "AWS_WEB_IDENTITY_TOKEN_FILE",
    "AWS_CONTAINER_CREDENTIALS_RELATIVE_URI",
    "AWS_CONTAINER_CREDENTIALS_FULL_URI",
)


def s3_filesystem(anonymous: bool | None) -> fs.S3FileSystem:
    env = os.environ
    if anonymous is None:
        # Left to itself, the client would wait on the cloud's metadata address for credentials.
        anonymous = not (
            any(env.get(name) for name in _CREDENTIAL_VARIABLES)
            or Path("~/.aws/credentials").expanduser().exists()
        )
    return fs.S3FileSystem(
        anonymous=anonymous,
        region=env.get("AWS_REGION") or env.get("AWS_DEFAULT_REGION") or "us-east-1",
        endpoint_override=env.get("AWS_ENDPOINT_URL_S3") or env.get("AWS_ENDPOINT_URL") or None,
        connect_timeout=30,
        request_timeout=120,
        retry_strategy=fs.AwsStandardS3RetryStrategy(max_attempts=5),
    )
