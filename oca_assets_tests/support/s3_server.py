"""An S3 server on loopback that counts what it sends."""

import logging
import threading
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

import boto3
from moto.server import DomainDispatcherApplication, create_backend_app
from werkzeug.serving import make_server


@dataclass
class S3:
    url: str = ""
    bytes_sent: int = 0
    signatures: list = field(default_factory=list)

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
        self.bytes_sent, self.signatures = 0, []


@contextmanager
def s3_server():
    s3, moto = S3(), DomainDispatcherApplication(create_backend_app)

    def counting(environ, start_response):
        s3.signatures.append(environ.get("HTTP_AUTHORIZATION"))
        for block in moto(environ, start_response):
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
