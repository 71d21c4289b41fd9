"""Where the commands start. It imports little, so that Ctrl-C is handled from the first moment."""

from oca_assets.cli.interrupt import run_interruptibly


def oca() -> int:
    return run_interruptibly("oca", "oca_assets.cli.oca")


def oca_prep() -> int:
    return run_interruptibly("oca-prep", "oca_assets.cli.oca_prep")


def oca_metrics() -> int:
    return run_interruptibly("oca-metrics", "oca_assets.cli.oca_metrics")
