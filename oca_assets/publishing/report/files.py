"""The site's files: its scripts and styles, its data, and its pages."""

import json
import shutil
from pathlib import Path
from typing import Any

import jinja2
from markupsafe import Markup

_HERE = Path(__file__).parent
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
        self._templates = jinja2.Environment(
            loader=jinja2.FileSystemLoader(_HERE / "templates"),
            autoescape=True,
            undefined=jinja2.StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
            auto_reload=False,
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

    def write_page(self, template: str, path: str, title: str, as_json: str) -> None:
        # Inside a script element, only "<" could end the data and start markup.
        data = Markup(as_json.replace("<", "\\u003c"))
        html = self._templates.get_template(template).render(title=title, data=data)
        self._write(f"{path}.html", html)

    def _write(self, name: str, text: str) -> None:
        path = self._folder / name
        path.parent.mkdir(exist_ok=True)
        path.write_text(text, "utf-8")
