"""The Python API: what the commands do, returning data. `oca_assets` exports its functions."""

import atexit
import os
import re
import warnings
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import duckdb

from oca_assets.analysis.choice import find_collections, find_countries
from oca_assets.analysis.diff.compare import Diff, diff
from oca_assets.analysis.evaluate import evaluate
from oca_assets.analysis.explain import QUICK_IS_FOR_JOURNALS, Explanation, explain, open_period
from oca_assets.analysis.explain_article import explain_article, names_an_article
from oca_assets.analysis.explanations import ArticleExplanation
from oca_assets.analysis.matches import Kind
from oca_assets.analysis.score.lists import Works, read_sets
from oca_assets.analysis.score.score import score
from oca_assets.analysis.score.scores import Scores
from oca_assets.analysis.years import Years, find_years
from oca_assets.build.outcome import Outcome
from oca_assets.core.database import Relation
from oca_assets.core.errors import InputError, OcaError, machine_errors
from oca_assets.core.progress import log
from oca_assets.core.settings import LEVELS, Level, Settings, load_settings
from oca_assets.core.sql import identifier
from oca_assets.core.text import suggestion
from oca_assets.publishing.citation import Citation
from oca_assets.publishing.evaluation.default_years import default_period, default_year
from oca_assets.publishing.evaluation.evaluation import Choice, Evaluation
from oca_assets.schema.columns import Table
from oca_assets.schema.indicators import METRICS
from oca_assets.schema.sources import REJECTED_RECORDS
from oca_assets.sources.run_settings import run_settings
from oca_assets.storage.catalog import PARTITIONS_VIEW, in_view, views
from oca_assets.storage.history import history_views
from oca_assets.storage.home import Home
from oca_assets.storage.origins import name_facts
from oca_assets.storage.partitions import describe
from oca_assets.storage.queries import read
from oca_assets.storage.results import Results, Selection, open_results

__all__ = ["OcaError", "OpenHome", "open_home", "run"]

FilePath = str | os.PathLike[str]
HomePath = FilePath | Home


@dataclass(kw_only=True)
class Run(Outcome):
    settings: Settings  # as they were used


def run(**settings: Any) -> Run:
    """What `oca run` does. Each argument is a setting, and overrides its `OCA_` variable."""
    with machine_errors():
        used = run_settings(load_settings(**settings))
        return Run(**vars(_refresh(used)), settings=used)


def _refresh(settings: Settings) -> Outcome:
    from oca_assets.defs.run import run_pipeline  # late, since reading needs no Dagster

    # Dagster says this when it closes its event loop inside another, such as a notebook's.
    warnings.filterwarnings("ignore", "coroutine 'BaseEventLoop.shutdown_asyncgens' was never")
    return run_pipeline(settings)


def open_home(
    path: HomePath | None = None,
    *,
    edition: str | None = None,
    memory: str | int | None = None,
    threads: int | None = None,
) -> "OpenHome":
    """The results in a home, or in one of its editions. The default is `OCA_HOME`, or
    `./oca-data`."""
    return OpenHome(path, memory, threads, edition)


class OpenHome:
    """A home's results as they were when it was opened. Reading them writes nothing to the home.

    Its relations are lazy, and can be read until it is closed.
    """

    def __init__(
        self,
        path: HomePath | None,
        memory: str | int | None = None,
        threads: int | None = None,
        edition: str | None = None,
    ) -> None:
        settings = load_settings(home=_path_of(path), memory=memory, threads=threads)
        self._closing = ExitStack()
        with machine_errors():
            self._opened = self._closing.enter_context(
                open_results(settings.home, settings, Selection(), edition)
            )
        self._db, self._home = self._opened.db, self._opened.home
        self._is_closed = False
        # This also keeps it alive for relations that outlast the last name for it.
        atexit.register(self.close)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: Any) -> None:
        self._is_closed = True
        atexit.unregister(self.close)
        self._closing.__exit__(*error)

    def close(self) -> None:
        self.__exit__(None, None, None)

    def __repr__(self) -> str:
        edition = f", edition={self._home.edition.name!r}" if self._home.edition else ""
        return f"open_home({str(self.path)!r}{edition})"

    @property
    def results_id(self) -> str:
        """The release's date, and a digest of all that decided the results."""
        return self._opened.provenance.id

    @property
    def citation(self) -> str:
        return Citation.of(self._opened).line()

    @property
    def path(self) -> Path:
        return self._home.path

    @property
    def is_synthetic(self) -> bool:
        return self._home.is_synthetic

    @property
    def tables(self) -> list[str]:
        """The names that `table` and `sql` take: those of the views in `oca.duckdb`."""
        return sorted(
            {*self._opened.tables.names, REJECTED_RECORDS.name, PARTITIONS_VIEW, *self._histories}
        )

    def table(self, name: str) -> Relation:
        """A table's rows, once the checksums of its files are verified."""
        self._prepare()
        if name not in self.tables:
            unknown = f"has no table {name}; {suggestion(name, self.tables)}"
            raise InputError(self._home, self._home.why_it_lacks(name) or unknown)
        return self._rows(name).set_alias(name)

    def sql(
        self, query: str, parameters: Sequence[object] | Mapping[str, object] | None = None
    ) -> Relation:
        """The rows of a DuckDB query over the tables. `parameters` fill its `?` or `$name`."""
        self._prepare()
        # Only the tables that it may name, since verifying one reads all of its files.
        for name in (*self.tables, *(self._home.edition.lacks if self._home.edition else ())):
            if re.search(rf"\b{re.escape(name)}\b", query, re.IGNORECASE):
                rows = self.table(name).sql_query()
                self._db.connection.execute(f"CREATE OR REPLACE VIEW {identifier(name)} AS {rows}")
        return self._db.connection.sql(query, params=parameters)

    def evaluate(
        self,
        years: Years | None = None,
        level: Level | None = None,
        span: str = "all_time",
        all_journals: bool = False,
        *,
        collection: str | Sequence[str] = (),
        country: str | Sequence[str] = (),
        journal_list: FilePath | None = None,
        criteria: FilePath | None = None,
    ) -> Evaluation:
        """The SciELO journals over some years, such as "2020-2023", ranked among all journals.

        The last four arguments are the command's `--collection`, `--country`, `--list` and
        `--criteria`.
        """
        self._prepare()
        if all_journals and journal_list:
            raise OcaError("a list names its journals, in SciELO or not; leave out --all-journals")
        choice = Choice(
            all_journals,
            find_collections(_one_or_more(collection)),
            find_countries(_one_or_more(country)),
            *(Path(file).expanduser() if file else None for file in (journal_list, criteria)),
        )
        level = level or self._default_level()
        period = (
            default_period(self._results(self, None, level)) if years is None else find_years(years)
        )
        with machine_errors():
            return evaluate(self._results(self, period, level), period, level, span, choice)

    def score(
        self,
        works: Works = (),
        *,
        ror: str | Sequence[str] = (),
        orcid: str | Sequence[str] = (),
        country: str | Sequence[str] = (),
        funder: str | Sequence[str] = (),
        years: Years | None = None,
        level: Level | None = None,
        span: str = "all_time",
        without_self_citations: bool = False,
    ) -> Scores:
        """Each set of works against the world. `works` is a file, some files or ids, or a mapping
        from the names of sets to those. Each author, institution, country or funder is a set too.
        """
        self._prepare()
        asked = {"institution": ror, "author": orcid, "country": country, "funder": funder}
        entities = {kind: own for kind, given in asked.items() if (own := _ids(given))}
        with machine_errors():
            if not (lines := read_sets(works)) and not entities:
                raise OcaError("give a list of works, or --ror, --orcid, --country or --funder")
            chosen, level = _either(years, None), level or self._default_level("subfield")
            results = self._results(self, chosen, level)
            return score(results, lines, entities, chosen, level, span, without_self_citations)

    def explain(
        self,
        subject: str,
        year: Years | None = None,
        level: Level | None = None,
        span: str = "all_time",
        *,
        years: Years | None = None,
        kind: Kind | None = None,
        quick: bool = False,
    ) -> Explanation | list[ArticleExplanation]:
        """How the figures of a journal, a country or an institution come about, in some years.

        Given a DOI, a PID or a work's id, how each article that has it is linked and counted.
        """
        self._prepare()
        chosen = _either(year, years)
        used, subject = level or self._default_level(), subject.strip()
        with machine_errors():
            if not kind and names_an_article(self._db, subject):
                if quick:
                    raise OcaError(QUICK_IS_FOR_JOURNALS)
                return explain_article(self._results(self, chosen, used), subject, used, span)
            chosen = chosen or find_years(self.default_year(used))
            period = open_period(self._results(self, chosen, used), chosen, used, span)
            pooled = years is not None or len(chosen) > 1
            return explain(period, subject, kind, pooled, quick, level)

    def default_year(self, level: Level | None = None) -> int:
        """The latest year that is not provisional."""
        return default_year(self._results(self, None, level or self._default_level()))

    def diff(
        self,
        new: "HomePath | OpenHome",
        year: Years | None = None,
        level: Level | None = None,
        span: str = "all_time",
        *,
        years: Years | None = None,
        old_years: Years | None = None,
        all_journals: bool = False,
        journal: str | None = None,
        country: str | None = None,
        institution: str | None = None,
    ) -> Diff:
        """What moved from these results to `new`, and why. The arguments are the command's."""
        self._prepare()
        subjects: dict[Kind, str | None] = {
            "journal": journal,
            "country": country,
            "institution": institution,
        }
        named = [(kind, text) for kind, text in subjects.items() if text is not None]
        if len(named) > 1:
            raise OcaError("ask about one journal, country or institution at a time")
        if named and journal is None and level not in (None, "subfield"):
            raise OcaError("countries and institutions are scored by subfield; leave out --level")
        with ExitStack() as stack, machine_errors():
            other = new if isinstance(new, OpenHome) else stack.enter_context(OpenHome(new))
            other._confirm_current()
            level = level or self._default_level()
            period, earlier = _either(year, years), _either(old_years, None)
            return diff(
                self._results(self, earlier or period, level),
                self._results(other, period, level),
                level,
                span,
                years=period,
                old_years=earlier,
                all_journals=all_journals,
                about=named[0] if named else None,
            )

    @cached_property
    def _histories(self) -> dict[str, Table]:
        return {table.name: table for table in history_views(self._home, self._opened.manifest)}

    def _rows(self, name: str) -> Relation:
        tables = self._opened.tables
        if name in tables.names:
            wanted = {name: tables.partitions()[name]}
            outdated, facts = tables.outdated(wanted, tables.latest_facts())
            if outdated:
                log.warning(f"Out of date ({name_facts(facts)}); rebuild {describe(outdated)}")
            return read(self._db, self._home, in_view(tables, name))
        if name in self._histories:
            return Results(self._home, self._db, Selection()).history(self._histories[name])
        for stored in tables.all:
            if stored.rejects and name == REJECTED_RECORDS.name:
                self._home.verified(stored, [stored.rejects])
        return self._db.connection.sql(views(self._home, self._opened.manifest)[name])

    def _default_level(self, usual: Level = "field") -> Level:
        """The usual one, unless the home was built without it, as a fetched institution's is."""
        built = {each.partition.level for each in self._opened.tables.of(METRICS.name)}
        return next((level for level in (usual, "field", *LEVELS) if level in built), usual)

    def _results(self, source: "OpenHome", years: Years | None, level: Level) -> Results:
        """Those of `source`, read through this home's database."""
        if level not in LEVELS:
            raise OcaError(f"{level} is not a level; {suggestion(level, LEVELS)}")
        chosen = [None] if years is None else find_years(years)
        results = Results(source._home, self._db, Selection(chosen[0], chosen[-1], [level]))
        results.require_levels()
        return results

    def _prepare(self) -> None:
        self._confirm_current()
        # So that a query can name the caller's data frames, as it can in `duckdb.sql`.
        setting = "SET python_scan_all_frames = true"
        try:
            self._db.execute(setting)
        except duckdb.ResourceInUseException:  # an unread `.arrow()` stream keeps its connection
            self._db = self._db.for_thread()
            self._db.execute(setting)

    def _confirm_current(self) -> None:
        if self._is_closed:
            raise InputError(self.path, "has been closed; open it again")
        if self._home.manifest().tables().all != self._opened.tables.all:
            raise InputError(self.path, "has been changed by a run; open it again")


def _either(year: Years | None, years: Years | None) -> range | None:
    if year is not None and years is not None:
        raise OcaError("give either year or years")
    given = year if years is None else years
    return None if given is None else find_years(given)


def _ids(given: str | Sequence[str]) -> list[str]:
    """People put commas between ids, but a name can have one of its own."""
    texts = (text.strip(" ,;") for text in _one_or_more(given))
    return [
        part
        for text in texts
        for part in ([text] if " " in text else re.split("[,;]", text))
        if part
    ]


def _one_or_more(given: str | Sequence[str]) -> Sequence[str]:
    return [given] if isinstance(given, str) else given


def _path_of(path: HomePath | None) -> Path | None:
    return path.path if isinstance(path, Home) else Path(path) if path else None
