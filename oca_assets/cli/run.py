"""`oca run` and `oca demo`."""

import argparse

from oca_assets.cli.common import add_levels, add_years, setting_flags, settings_from
from oca_assets.core.settings import OBSERVATORY_SOURCES, SOURCES, Settings


def add_run_arguments(parser: argparse.ArgumentParser) -> None:
    _add_settings(parser, "PATH", *(name for name in SOURCES if name not in OBSERVATORY_SOURCES))
    parser.add_argument(
        "--entities",
        action="store_true",
        default=None,
        help="also load the snapshot's authors, sources, institutions and other folders",
    )
    parser.add_argument(
        "--without",
        action="append",
        metavar="NAME",
        help="leave out an input that the home was built with, such as corrections; may repeat",
    )
    add_years(parser)
    add_levels(parser)
    _add_settings(parser, "SIZE", "memory")
    _add_settings(parser, "N", "threads")
    wider = parser.add_argument_group("countries, institutions, funders and authors")
    wider.add_argument("--observatory", action="store_true", default=None, help="also build these")
    _add_settings(wider, "PATH", *OBSERVATORY_SOURCES)
    parser.add_argument_group("the citation graph and its indicators").add_argument(
        "--citations",
        action="store_true",
        default=None,
        help="also build these, of a whole release",
    )


def _add_settings(parser: argparse._ActionsContainer, metavar: str, *names: str) -> None:
    for name in names:
        meaning = (Settings.model_fields[name].description or "").replace("`", "")
        flag, action = f"--{name.replace('_', '-')}", "append" if name == "journals" else "store"
        parser.add_argument(flag, action=action, metavar=metavar, help=meaning)


def run(arguments: argparse.Namespace) -> None:
    from oca_assets import api
    from oca_assets.publishing.summary import summarise

    outcome = api.run(**setting_flags(arguments))
    print(summarise(outcome, outcome.settings))


def demo(arguments: argparse.Namespace) -> None:
    from oca_assets.defs.run import run_pipeline
    from oca_assets.publishing.report.site import write_home_report
    from oca_assets.publishing.summary import summarise
    from oca_assets.sample.home import DEMO_HOME, sample_settings

    settings = sample_settings(settings_from(arguments), arguments.home or DEMO_HOME)
    outcome = run_pipeline(settings, is_sample=True)
    print(summarise(outcome, settings, write_home_report(settings)))
