"""An S3 server on loopback that counts what it sends."""

import logging
import socket
import threading
from collections.abc import Callable
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

import boto3
from moto.server import DomainDispatcherApplication, create_backend_app
from werkzeug.serving import make_server

_REGION = "x-amz-bucket-region"


@dataclass
class S3:
    url: str = ""
    bytes_sent: int = 0
    signatures: list = field(default_factory=list)
    ranges: list = field(default_factory=list)
    region: str = "us-east-1"
    # Asked of each request: None to serve it, a status to fail with, or "cut" to drop it midway.
    fault: Callable = lambda request: None

    @property
    def environment(self):
        return {
            "AWS_ENDPOINT_URL": self.url,
            "AWS_REGION": "us-east-1",
            "AWS_EC2_METADATA_DISABLED": "true",
        }

    def upload(self, folder, bucket):
        client = boto3.client(
            "s3",
            "us-east-1",
            endpoint_url=self.url,
            aws_access_key_id="test",
            aws_secret_access_key="test",
        )
        client.create_bucket(Bucket=bucket, ACL="public-read")
        for path in (path for path in Path(folder).rglob("*") if path.is_file()):
            key = str(path.relative_to(folder))
            client.put_object(Bucket=bucket, Key=key, Body=path.read_bytes(), ACL="public-read")
        self.bytes_sent, self.signatures, self.ranges = 0, [], []


@contextmanager
def s3_server():
    s3, moto = S3(), DomainDispatcherApplication(create_backend_app)

    def counting(environ, start_response):
        s3.signatures.append(environ.get("HTTP_AUTHORIZATION"))
        s3.ranges += filter(None, [environ.get("HTTP_RANGE")])
        fault = s3.fault(environ)

        def start(status, headers):
            others = [header for header in headers if header[0].lower() != _REGION]
            return start_response(status, [*others, (_REGION, s3.region)])

        if fault not in (None, "cut"):
            start(fault, [("Content-Length", "0")])
            return
        for block in moto(environ, start):
            if fault == "cut":
                yield block[: len(block) // 2]
                environ["werkzeug.socket"].shutdown(socket.SHUT_RDWR)
                return
            s3.bytes_sent += len(block)
            yield block

    logging.getLogger("werkzeug").setLevel(logging.ERROR)
    server = make_server("127.0.0.1", 0, counting, threaded=True)
    s3.url = f"http://127.0.0.1:{server.port}"
    threading.Thread(target=server.serve_forever, daemon=True).start()
    try:
        yield s3
    finally:
        server.shutdown()
