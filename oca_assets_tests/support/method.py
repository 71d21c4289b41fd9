"""Rows in, rows out: the functions that the assets call, without Dagster."""

import tempfile
from functools import cached_property, reduce
from pathlib import Path

from oca_assets.core.database import Relation, records
from oca_assets.core.settings import Settings
from oca_assets.indicators.cohorts import Reference, cohorts, count_baselines, row_scores
from oca_assets.indicators.from_file import baselines_from_file
from oca_assets.indicators.metrics import journal_descriptions, journal_metrics
from oca_assets.indicators.profiles import article_profiles, journal_profiles
from oca_assets.indicators.scores import journal_scores
from oca_assets.linking import merging
from oca_assets.linking.deduplicate import deduplicate
from oca_assets.linking.journals import identified_works, journal_identities
from oca_assets.linking.links import link_articles
from oca_assets.schema import articles as tables
from oca_assets.schema.indicators import COHORT_BASELINES, JOURNAL_SCORES, METRICS
from oca_assets.schema.profiles import ARTICLE_PROFILES
from oca_assets.schema.sources import JOURNAL_IDENTITIES
from oca_assets.sources.articlemeta.records import (
    load_records,
    no_records,
    open_articlemeta,
    parsed_records,
)
from oca_assets.sources.baselines import read_baselines
from oca_assets.sources.corrections import read_corrections
from oca_assets.sources.inputs import Inputs
from oca_assets.sources.openalex.countable import openalex_works
from oca_assets.sources.openalex.merged_sources import merged_sources
from oca_assets.sources.openalex.scan import Scan
from oca_assets.sources.workbook import load_workbook
from oca_assets.storage.origins import periods_of
from oca_assets.storage.queries import rows_left
from oca_assets_tests.support.inputs import URL, write, write_snapshot


def short(value):
    return value.removeprefix(URL) if isinstance(value, str) else value


def by(column, rows):
    found = records(rows)
    keyed = {short(row[column]): row for row in found}
    assert len(keyed) == len(found)
    return keyed


def pick(row, *names):
    return tuple(short(row[name]) for name in names)


def unread(table, folder):
    """The warnings of the files that are not read."""
    return list(Inputs(Settings(**{table.source: folder})).reader(table.inputs[0]).warnings)


class Method:
    """`works` and `dump` are records, or the paths of inputs."""

    def __init__(self, db, works=(), dump=(), **settings):
        self.db, self.folder = db, Path(tempfile.mkdtemp(dir=".")).absolute()
        self.settings = Settings(**{"start_year": 2010, "end_year": 2026} | settings)
        self._works, self._dump = works, dump

    @cached_property
    def scan(self):
        works = self._works
        if not isinstance(works, str | Path):
            works = write_snapshot(self.folder / "openalex", works)
        return Scan(self.settings, str(works), self.folder / "cache").load(self.db, self.folder)

    @cached_property
    def periods(self):
        return periods_of(self.scan.facts | {"windows": self.settings.windows})

    @cached_property
    def cache(self):
        return [self.folder / "cache" / name for name in self.scan.cache_files]

    @cached_property
    def scanned(self):
        self.db.write_parquet(self.scan.rows, self.folder / "dropped.parquet")
        works = [self.folder / "cache" / name for name in self.scan.row_files]
        return self.db.connection.sql(rows_left(self.folder / "dropped.parquet", works))

    @cached_property
    def identities(self):
        merges, joined = merged_sources(self.db, self.cache), self.corrections.same_journals
        rows = journal_identities(self.db, self.scanned, merges, joined)
        return self.db.store(JOURNAL_IDENTITIES.cast(rows))

    @cached_property
    def live(self):
        return identified_works(self.db, self.scanned, self.identities)

    @cached_property
    def works(self):
        return self._table(
            tables.OPENALEX_WORKS, openalex_works(self.db, self.live, self.settings, self.periods)
        )

    @cached_property
    def dump(self):
        dump = self._dump
        if not dump:
            return no_records(self.db)
        if not isinstance(dump, str | Path):
            dump = write(self.folder / "articles.jsonl", dump)
        return load_records(
            self.db, open_articlemeta(str(dump)), "", self.folder / "parsed", self.folder
        )

    @cached_property
    def corrections(self):
        return read_corrections(self.settings.corrections)

    @cached_property
    def articles(self):
        rows = deduplicate(self.db, self.dump.rows, self.settings.strategies, self.corrections)
        return self.db.store(tables.SCIELO_ARTICLES.cast(rows))

    @cached_property
    def links(self):
        self.corrections = self.corrections.following_merges(self.db, self.cache)
        rows = link_articles(
            self.db, self.articles, self.scanned, self.identities, self.settings, self.corrections
        )
        return self._table(tables.ARTICLE_LINKS, rows)

    @cached_property
    def merged(self):
        rows = merging.merged_rows(
            self.db, self.works, self.links, self.identities, self.settings.years, self.periods
        )
        return self._table(tables.MERGED_DATA, rows)

    @cached_property
    def unmatched(self):
        rows = merging.unmatched_articles(self.db, self.links, self.settings.years)
        return self._table(tables.UNMATCHED_SCIELO, rows)

    @cached_property
    def journals(self):
        workbook = load_workbook(self.db, *self.settings.journals or ()).rows
        described = journal_descriptions(self.db, self.merged, workbook, self.settings.years)
        return self.db.store(described)

    def profiles(self, by_year=True):
        cached = [self.folder / "parsed" / name for name in self.dump.cache_files]
        given = self.links, self.articles, parsed_records(self.db, cached), self.settings.years
        articles = self._table(ARTICLE_PROFILES, article_profiles(self.db, *given))
        return journal_profiles(self.db, articles, by_year)

    def reference(self, *levels):
        if self.settings.baselines:
            file = read_baselines(self.settings.baselines)
            rows = baselines_from_file(
                self.db, file, self.merged, self.settings, levels, self.settings.years, self.periods
            )
            return Reference("baselines", rows)
        each = (count_baselines(self.db, self.merged, level, self.periods) for level in levels)
        return Reference("release", self._table(COHORT_BASELINES, reduce(Relation.union, each)))

    def metrics(self, level="field"):
        rows = journal_metrics(
            self.db, self.cohorts(level), self.journals, self.settings, self.periods
        )
        return self._table(METRICS, rows)

    def row_scores(self, level="field", year=2020):
        return row_scores(self.db, self.cohorts(level, year), self.periods)

    def scores(self, *levels, year=2020):
        rest = self.journals, self.settings, self.periods
        found = {
            level: journal_scores(self.db, self.cohorts(level, year), *rest) for level in levels
        }
        return {level: self._table(JOURNAL_SCORES, rows) for level, rows in found.items()}

    def cohorts(self, level="field", year=None):
        merged = self.merged.filter(f"publication_year = {year or 'publication_year'}")
        return cohorts(self.db, merged, level, self.periods, self.reference(level))

    def _table(self, table, rows):
        return self.db.store(table.cast(rows, self.periods))
