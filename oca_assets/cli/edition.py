"""`oca edition`."""

import argparse
from pathlib import Path

from oca_assets.core.settings import load_settings
from oca_assets.core.text import size_text, years_text


def add_edition_commands(parser: argparse.ArgumentParser) -> None:
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for name, function, summary in (
        ("save", save, "keep the present results under a name, whatever later runs do"),
        ("list", list_editions, "show the editions, and the disk that each costs"),
        ("remove", remove, "delete an edition, and the files that only it has"),
    ):
        sub = commands.add_parser(name, help=summary, description=summary)
        sub.set_defaults(command=function)
        if function is not list_editions:
            sub.add_argument("name", metavar="NAME", help="such as 2026-06")
        sub.add_argument(
            "--home", type=Path, metavar="DIR", help="the results (default: ./oca-data)"
        )


def save(arguments: argparse.Namespace) -> None:
    from oca_assets.publishing.citation import Citation
    from oca_assets.storage.commits import save_edition
    from oca_assets.storage.home import Home

    path = load_settings(home=arguments.home).home
    edition = save_edition(path, arguments.name)
    citation = Citation(edition.provenance, edition.name, Home.open(path).is_synthetic)
    print(f"Saved the edition {edition.name}, of {years_text(edition.years)}.")
    print(f"Cite as: {citation.line()}")


def list_editions(arguments: argparse.Namespace) -> None:
    from oca_assets.cli.text import table
    from oca_assets.storage.commits import repair
    from oca_assets.storage.editions import costs
    from oca_assets.storage.home import Home
    from oca_assets.storage.provenance import provenance_of

    path = load_settings(home=arguments.home).home
    repair(path)
    home = Home.open(path)
    manifest = home.manifest()
    print(f"The present results are {provenance_of(manifest.tables(), home.is_synthetic).id}.")
    if not manifest.editions:
        print("There are no editions. `oca edition save NAME` saves one.")
        return
    rows = (
        (
            *(edition.name, edition.provenance.id, f"{edition.saved_at:%Y-%m-%d %H:%M}"),
            years_text(edition.years),
            *(map(size_text, sizes) if sizes else ("damaged", "")),
            ", ".join(edition.lacks),
        )
        for edition, sizes in costs(home, manifest)
    )
    print(table(("edition", "results", "saved (UTC)", "years", "size", "costs", "lacks"), rows))
    print("An edition costs the files that only it has, which removing it would free.")


def remove(arguments: argparse.Namespace) -> None:
    from oca_assets.storage.commits import remove_edition

    freed = remove_edition(load_settings(home=arguments.home).home, arguments.name)
    print(f"Removed the edition {arguments.name}, which freed {size_text(freed)}.")
