"""The site's files: its scripts and styles, its data, and its pages."""

import base64
import json
import os
import shutil
from collections import defaultdict, deque
from collections.abc import Iterable
from concurrent.futures import Executor, Future
from pathlib import Path
from typing import Any

import jinja2
from zlib_ng import gzip_ng

_HERE = Path(__file__).parent
_TEXT_IN_A_FILE = 400_000  # characters of JSON, which one page's reader has to load
_MOST_WAITING = 256  # files, which are about those of one query for pages


class SiteFiles:
    def __init__(self, folder: Path, stamp: str, writer: Executor) -> None:
        """`stamp` tells this report's data from another's. `writer` packs the data while the next
        query runs."""
        self._writer, self._written = writer, deque[Future[None]]()
        self._folder, self._stamp = folder, stamp
        self._first_pages: dict[str, list[str]] = defaultdict(list)  # of each file, by folder
        self._pages: dict[str, list[str]] = defaultdict(list)

    def write_data(self, name: str, as_json: str) -> None:
        """As a script: a page opened from disk may not fetch JSON."""
        self._written.append(self._writer.submit(self._write_packed, name, as_json))
        while len(self._written) > _MOST_WAITING:
            self._written.popleft().result()

    def _write_packed(self, name: str, as_json: str) -> None:
        packed = base64.b64encode(gzip_ng.compress(as_json.encode(), 3, mtime=0)).decode()
        self._write(f"data/{name}.js", f'oca.receive("{self._stamp}", "{name}", "{packed}");\n')

    def write_page_data(self, folder: str, pages: Iterable[tuple[str, str]]) -> None:
        """Each page's name and JSON, in the order of the names and after those given before."""
        run: dict[str, str] = {}
        size = 0
        for name, as_json in pages:
            run[name], size = as_json, size + len(as_json)
            if size > _TEXT_IN_A_FILE:
                self._write_run(folder, run)
                run, size = {}, 0
        if run:
            self._write_run(folder, run)

    def _write_run(self, folder: str, run: dict[str, str]) -> None:
        entries = ",".join(f'"{name}":{as_json}' for name, as_json in run.items())
        self.write_data(f"{folder}-pages-{len(self._first_pages[folder])}", f"{{{entries}}}")
        self._first_pages[folder].append(next(iter(run)))
        self._pages[folder] += run

    def write_rest(self, site: dict[str, Any], shared: dict[str, Any], unpaged: str) -> None:
        """The scripts import `site`, and the templates use `shared`. The data of the folder
        `unpaged` gets no pages."""
        from plotly.offline import get_plotlyjs

        for written in self._written:
            written.result()
        templates = jinja2.Environment(
            loader=jinja2.FileSystemLoader(_HERE / "templates"),
            autoescape=True,
            undefined=jinja2.StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
        )
        templates.globals |= shared | {"stamp": self._stamp}
        self._write("index.html", templates.get_template("index.html").render())
        for folder in self._pages.keys() - {unpaged}:
            self._write_pages(folder, templates.get_template("page.html").render(folder=folder))

        site = site | {"stamp": self._stamp, "pageFiles": self._first_pages}
        scripts = _HERE / "scripts"
        modules = {
            path.relative_to(scripts).with_suffix("").as_posix(): path.read_text("utf-8")
            for path in scripts.rglob("*.js")
        }
        modules["site"] = f"export default {json.dumps(site)};"
        self._write("assets/report.js", templates.get_template("loader.js").render(modules=modules))
        self._write("assets/plotly.min.js", get_plotlyjs())
        for file in (_HERE / "styles").iterdir():  # `copytree` buries a full disk in a long list
            shutil.copyfile(file, self._folder / "assets" / file.name)

    def _write_pages(self, folder: str, text: str) -> None:
        """A folder's pages are all alike, so they are links to one file where the disk allows."""
        written = ""
        for name in self._pages[folder]:
            try:
                os.link(written, f"{self._folder}/{folder}/{name}.html")
            except OSError:  # there is none yet, it has too many links, or the disk has no links
                written = self._write(f"{folder}/{name}.html", text)

    def _write(self, name: str, text: str) -> str:
        path = self._folder / name
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(text.encode())
        return str(path)
