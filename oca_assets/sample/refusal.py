"""How a stand-in says no."""

from collections.abc import Mapping
from typing import Any


class RefusalError(Exception):
    """`body` is sent as it is if it is bytes, and else as JSON."""

    def __init__(self, status: int, body: Any, headers: Mapping[str, str] | None = None) -> None:
        self.status, self.body, self.headers = status, body, headers or {}
