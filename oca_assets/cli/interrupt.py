"""Ctrl-C: one line and status 130, promptly, whatever the process is doing.

DuckDB and Dagster turn an interrupt into errors of their own, imports and finalisers can swallow
it, and threads do not see it. So the signal itself is watched, and not the exception. The command
gets a moment to unwind and is then ended, which is as safe as any kill.
"""

import importlib
import io
import os
import signal
import socket
import sys
import threading
import time
from contextlib import suppress

STATUS = 130
_SECONDS_TO_UNWIND = 1.5
_REMOVE_FOLDERS = f"""
import pathlib, shutil, sys
for folder in sys.argv[1:]:
    shutil.rmtree(folder, ignore_errors=True)
    pathlib.Path(folder + ".lock").unlink(missing_ok=True)
sys.exit({STATUS})
"""


def run_interruptibly(program: str, module: str) -> int:
    """Run the module's `main` as this process's whole work."""
    # Only the watcher takes the signal; Python still raises in this thread. Child processes,
    # such as those that copy Dagster's logs, inherit the mask and so print no traceback either.
    signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    watcher = _Watcher(program)
    try:
        try:
            watcher.start()
            status: int = importlib.import_module(module).main()
        finally:
            signal.signal(signal.SIGINT, signal.SIG_IGN)  # nothing is left to interrupt
    finally:
        if watcher.is_interrupted():
            watcher.end_process()
    return status


class _Watcher:
    def __init__(self, program: str) -> None:
        self._line = f"{program}: interrupted\n".encode()
        self._ending = threading.Lock()
        # Python writes each signal's number here, whoever's handler is installed.
        self._signals, self._sender = socket.socketpair()
        self._sender.setblocking(False)
        signal.set_wakeup_fd(self._sender.fileno(), warn_on_full_buffer=False)
        if sys.stderr:
            self._terminal = os.dup(sys.stderr.fileno())  # Dagster redirects the original
            sys.stderr = _QuietAfterInterrupt(self)

    def start(self) -> None:
        threading.Thread(target=self._watch, daemon=True).start()

    def is_interrupted(self) -> bool:
        with suppress(BlockingIOError):
            return signal.SIGINT in self._signals.recv(4096, socket.MSG_PEEK | socket.MSG_DONTWAIT)
        return False

    def _watch(self) -> None:
        signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGINT])
        # The interrupt is left unread, so that any thread can tell at once that it came.
        while self._signals.recv(1, socket.MSG_PEEK)[0] != signal.SIGINT:
            self._signals.recv(1)
        time.sleep(_SECONDS_TO_UNWIND)
        self.end_process()

    def end_process(self) -> None:
        signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
        self._ending.acquire()  # for good: the other thread must not say it again
        with suppress(OSError, AttributeError):
            os.write(self._terminal, self._line)
        atomic = sys.modules.get("oca_assets.core.atomic")
        if folders := [str(folder) for folder in list(getattr(atomic, "open_folders", ()))]:
            # From a new program, so that no thread is still writing in them.
            os.execv(sys.executable, [sys.executable, "-I", "-S", "-c", _REMOVE_FOLDERS, *folders])
        os._exit(STATUS)


class _QuietAfterInterrupt(io.TextIOWrapper):
    """Standard error, without what libraries say about being interrupted."""

    def __init__(self, watcher: _Watcher) -> None:
        stream = sys.stderr
        super().__init__(stream.buffer, stream.encoding, stream.errors, line_buffering=True)
        self._watcher = watcher

    def write(self, text: str) -> int:
        return len(text) if self._watcher.is_interrupted() else super().write(text)
