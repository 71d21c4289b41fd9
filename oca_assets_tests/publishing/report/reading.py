"""Reading the report's tables as a person would."""

import base64
import gzip
import json
from decimal import ROUND_HALF_UP, Decimal
from pathlib import Path

from oca_assets_tests.support.commands import value
from oca_assets_tests.support.inputs import URL


def column(page, key, table="table"):
    return page.locator(f"#{table} td[data-key={key}]")


def titles(page):
    return column(page, "title")


def figure(row, name, digits=2):
    """A score as a cell's text has it, without marks."""
    estimate, low, high = (row[name + side] for side in ("", "_lower", "_upper"))

    def shown(number):  # a browser rounds a decimal half up
        exact = round(Decimal(str(number)), 6)
        rounded = (exact.quantize(Decimal(10) ** -n, ROUND_HALF_UP) for n in range(digits, 7))
        return next(each for each in rounded if each != 1 or exact == 1)

    interval = f"{shown(low)} – {shown(high)}" if high and high - low > 1e-4 else ""
    return f"{shown(estimate)}{interval}"


def journal_id(number):
    """Of the demo's journal with this number in `sample/world.py`."""
    return f"{URL}S{9_900_000 + number}"


def journal_page(number):
    return f"journals/S{9_900_000 + number}.html"


def title_of(demo, number):
    its = f"journal_id = '{journal_id(number)}'"
    return value(demo, f"SELECT arg_max(journal_title, publication_year) FROM metrics WHERE {its}")


def data_of(site, name):
    """A data file's JSON."""
    packed = Path(site, f"data/{name}.js").read_text().split('"')[-2]
    return json.loads(gzip.decompress(base64.b64decode(packed)))
