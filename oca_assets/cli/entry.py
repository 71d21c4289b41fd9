"""Where the commands start. It imports little, so that Ctrl-C is handled from the first moment."""

import gc
import os

from oca_assets.cli.interrupt import run_interruptibly


def _run(program: str, module: str) -> int:
    # Our own threads take the cores, so those of the linear algebra library would only spin.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    status = run_interruptibly(program, module)
    gc.freeze()  # so that Python exits without searching all its objects for garbage
    return status


def oca() -> int:
    return _run("oca", "oca_assets.cli.oca")


def oca_prep() -> int:
    return _run("oca-prep", "oca_assets.cli.oca_prep")


def oca_metrics() -> int:
    return _run("oca-metrics", "oca_assets.cli.oca_metrics")
