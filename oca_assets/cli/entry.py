"""Where the commands start. It imports little, so that Ctrl-C is handled from the first moment."""

import sys

from oca_assets.cli.interrupt import run_interruptibly


class _WithoutPandas:
    """No command uses pandas, but where it is installed Arrow takes a quarter second to load it."""

    @staticmethod
    def find_spec(name: str, *_: object, **__: object) -> None:
        if name == "pandas":
            raise ModuleNotFoundError(name=name)


def _run(program: str, module: str) -> int:
    sys.meta_path.insert(0, _WithoutPandas())
    return run_interruptibly(program, module)


def oca() -> int:
    return _run("oca", "oca_assets.cli.oca")


def oca_prep() -> int:
    return _run("oca-prep", "oca_assets.cli.oca_prep")


def oca_metrics() -> int:
    return _run("oca-metrics", "oca_assets.cli.oca_metrics")
