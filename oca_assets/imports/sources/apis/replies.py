"""Raw replies, kept so that a harvest can be resumed or repeated without spending any quota."""

import json
from collections.abc import Callable, Iterable
from datetime import UTC, datetime
from pathlib import Path
from typing import TypeVar

from oca_assets.sources.fetch.folder import Replies

T = TypeVar("T")

_SHORTEST_KEY = 8  # anything shorter is no real key, and could be a word of a title


class KeptReplies(Replies):
    """Those of one source and range of days. All are dropped if the first is too old."""

    def __init__(self, folder: Path, not_before: datetime, secrets: Iterable[str]) -> None:
        super().__init__(folder)
        self._secrets = [
            json.dumps(secret)[1:-1] for secret in secrets if len(secret) >= _SHORTEST_KEY
        ]
        folder.parent.mkdir(parents=True, exist_ok=True)
        if self._began() < not_before:
            self.forget_all()
            self._began()

    def kept(self, key: object, ask: Callable[[], T]) -> T:
        def without_secrets() -> T:
            written = json.dumps(ask())
            for secret in self._secrets:
                written = written.replace(secret, "***")
            answer: T = json.loads(written)
            return answer

        return super().kept(key, without_secrets)

    def _began(self) -> datetime:
        return datetime.fromisoformat(self.kept("began", datetime.now(UTC).isoformat))
