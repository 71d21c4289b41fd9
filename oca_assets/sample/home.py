"""The demo's home, with the sample that it is built from."""

import shutil
from pathlib import Path

from oca_assets.core.atomic import scratch_folder
from oca_assets.core.code_version import code_digest
from oca_assets.core.settings import SOURCES, Settings
from oca_assets.storage.home import Home

DEMO_HOME = Path("oca-demo")


def sample_settings(settings: Settings, home: Path = DEMO_HOME) -> Settings:
    """The method's settings stay; no real input, home or server does."""
    sample = home / "sample"
    return settings.model_copy(
        update=dict.fromkeys([*SOURCES, "search_url"])
        | {
            "home": home,
            "without": (),
            "openalex": str(sample / "openalex"),
            "scielo": str(sample / "articles.bson"),
            "journals": sample / "journals.xlsx",
            "observatory": True,
        }
    )


def prepare_sample(home: Home) -> None:
    sample = home.path / "sample"
    stamp = f".version-{code_digest('sample')}"
    with home.lock("sample"):
        if (sample / stamp).exists():
            return
        from oca_assets.sample.corpus import DEMO, write_corpus

        with scratch_folder(home.path) as scratch:
            write_corpus(scratch / "sample", DEMO)
            (scratch / "sample" / stamp).touch()
            shutil.rmtree(sample, ignore_errors=True)
            (scratch / "sample").rename(sample)
