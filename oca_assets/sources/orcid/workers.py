"""Records parsed on all cores.

Python parses XML on one core, so this takes processes. They are not those of `multiprocessing`,
which runs a user's script again in each and which a Celery worker may not start.
"""

import pickle
import subprocess
import sys
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, suppress

from oca_assets.core.errors import OcaError
from oca_assets.sources.orcid import record
from oca_assets.sources.orcid.record import Document, json_lines

_BATCH_BYTES = 4 << 20
_BATCH_DOCUMENTS = 2000


def parsed(documents: Iterable[Document], cores: int) -> Iterator[list[str]]:
    """Their lines of JSON, in batches. Each worker holds one batch, and no more are read ahead."""
    busy: deque[_Worker] = deque()
    with ExitStack() as running:
        for number, batch in enumerate(_batches(documents)):
            if number == 0 or cores == 1:  # so a small file starts no process
                yield json_lines(batch)
            elif len(busy) < cores:
                busy.append(worker := _Worker())
                running.callback(worker.stop)
                worker.give(batch)
            else:
                lines = busy[0].result()
                busy[0].give(batch)
                busy.rotate(-1)
                yield lines
        for worker in busy:
            yield worker.result()


def _batches(documents: Iterable[Document]) -> Iterator[list[Document]]:
    batch, size = [], 0
    for document in documents:
        batch.append(document)
        size += len(document[-1] or b"")
        if size >= _BATCH_BYTES or len(batch) >= _BATCH_DOCUMENTS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


class _Worker:
    def __init__(self) -> None:
        program = [sys.executable, "-I", "-S", record.__file__]
        self._process = subprocess.Popen(program, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        assert self._process.stdin
        assert self._process.stdout
        self._input, self._output = self._process.stdin, self._process.stdout

    def give(self, batch: list[Document]) -> None:
        with suppress(BrokenPipeError):  # `result` reports it
            self._input.write(pickle.dumps(batch))
            self._input.flush()

    def result(self) -> list[str]:
        try:
            lines: list[str] = pickle.load(self._output)
        except (EOFError, pickle.UnpicklingError):
            raise OcaError(
                f"A process that parses ORCID's records ended with status {self._process.wait()}. "
                "If memory ran out, lower OCA_THREADS"
            ) from None
        return lines

    def stop(self) -> None:
        with suppress(BrokenPipeError), self._process:
            self._process.kill()
