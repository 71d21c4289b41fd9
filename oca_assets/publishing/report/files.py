"""The site's files: its scripts and styles, its data, and its pages."""

import json
import os
import shutil
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import jinja2
from markupsafe import escape

_HERE = Path(__file__).parent
_TITLE, _DATA = "@title@", "@data@"
_SHARED = ("text", "names", "choices", "table", "scores")
# Each kind of page loads one script, joined from these. From disk, a page may not import modules.
_SCRIPTS = {
    "index": ("journal_tables", "data", "search", "journal_lists", "entity_lists", "index"),
    "journal": ("journal_tables", "charts", "paper", "journal"),
    "entity": ("charts", "paper", "entity"),
}


class SiteFiles:
    def __init__(self, folder: Path, stamp: str, shared: dict[str, Any]) -> None:
        """`stamp` tells this report's data from another's. Every template may use `shared`."""
        self._folder, self._stamp = folder, stamp
        self._subfolders = {""}
        self._templates = jinja2.Environment(
            loader=jinja2.FileSystemLoader(_HERE / "templates"),
            autoescape=True,
            undefined=jinja2.StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
        )
        self._templates.globals |= shared

    def write_assets(self, site: dict[str, Any]) -> None:
        """The scripts know `site` by that name."""
        from plotly.offline import get_plotlyjs

        self._write(
            "assets/site.js", f"const site = {json.dumps(site | {'stamp': self._stamp})};\n"
        )
        self._write("assets/plotly.min.js", get_plotlyjs())
        for name, own in _SCRIPTS.items():
            parts = [(_HERE / f"scripts/{part}.js").read_text("utf-8") for part in _SHARED + own]
            self._write(f"assets/{name}.js", "\n".join(['"use strict";\n', *parts]))
        for file in (_HERE / "styles").iterdir():  # `copytree` buries a full disk in a long list
            shutil.copyfile(file, self._folder / "assets" / file.name)

    def write_data(self, name: str, as_json: str) -> None:
        """As a script: a page opened from disk may not fetch JSON."""
        # Parsing a string is several times faster than evaluating a literal of the same size.
        arguments = f'"{self._stamp}", {json.dumps(name)}, JSON.parse({json.dumps(as_json)})'
        self._write(f"data/{name}.js", f"oca.receive({arguments});\n")

    def write_index(self, views: list[str]) -> None:
        self._write("index.html", self._templates.get_template("index.html").render(views=views))

    def write_pages(self, template: str, pages: Iterable[tuple[str, str, str]]) -> None:
        """Pages differ only in their path, title and JSON, so one rendering serves them all."""
        blank = self._templates.get_template(template).render(title=_TITLE, data=_DATA)
        head, tail = blank.split(_DATA)
        for path, title, as_json in pages:
            # Inside a script element, only "<" could end the data and start markup.
            data = as_json.replace("<", "\\u003c")
            self._write(f"{path}.html", head.replace(_TITLE, escape(title)) + data + tail)

    def _write(self, name: str, text: str) -> None:
        if (subfolder := os.path.dirname(name)) not in self._subfolders:
            (self._folder / subfolder).mkdir()
            self._subfolders.add(subfolder)
        with open(f"{self._folder}/{name}", "wb") as file:
            file.write(text.encode())
