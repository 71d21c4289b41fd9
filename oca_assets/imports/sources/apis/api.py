"""What every API source has: queries, a list of entries for each, and a record for each entry."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from functools import cached_property, partial
from pathlib import Path
from typing import Any, ClassVar

import requests

from oca_assets.core.environment import variable
from oca_assets.core.errors import OcaError
from oca_assets.core.files import digest
from oca_assets.core.http import Client
from oca_assets.core.progress import log
from oca_assets.core.settings import Settings
from oca_assets.imports.institution import Institution
from oca_assets.imports.sources.apis.patterns import may_be_of
from oca_assets.imports.sources.apis.replies import KeptReplies
from oca_assets.imports.sources.collect import (
    UnusableError,
    collect,
    joined,
    nameless,
    refuse_many_rejects,
)
from oca_assets.imports.sources.config import ApiOptions
from oca_assets.schema.import_records import Harvest, Record

Json = dict[str, Any]
_ORCIDS_IN_A_QUERY = 40  # which keeps its address short


@dataclass(frozen=True)
class Days:
    """Both ends are included."""

    first: date
    last: date

    def __str__(self) -> str:
        return f"{self.first} to {self.last}"

    def halves(self) -> tuple["Days", "Days"]:
        middle = self.first + (self.last - self.first) // 2
        return Days(self.first, middle), Days(middle + timedelta(1), self.last)


class Api(ABC):
    name: ClassVar[str]  # of its section in imports.toml
    title: ClassVar[str]
    url: ClassVar[str]
    per_second: ClassVar[float]

    def __init__(self, options: ApiOptions, institution: Institution, settings: Settings) -> None:
        self.options, self.institution, self.settings = options, institution, settings

    @abstractmethod
    def default_queries(self, replies: KeptReplies) -> list[str]: ...

    @abstractmethod
    def by_orcids(self, orcids: Sequence[str]) -> str:
        """The query for the works of any of these authors."""

    @abstractmethod
    def entries(self, query: str, days: Days, replies: KeptReplies) -> list[Any]:
        """All that the source counts for the query, or else an error."""

    @abstractmethod
    def record(self, entry: Json) -> Record: ...

    def secret_headers(self) -> dict[str, str]:
        return {}

    def explain(self, refusal: requests.Response) -> str | None:
        """The cause of a refusal that asking again would not mend."""
        return None

    def is_loose(self, query: str) -> bool:
        """Whether this default query also finds other institutions' works."""
        return False

    def key(self, setting: str) -> str:
        key: str | None = getattr(self.settings, setting)
        if not key:
            raise OcaError(
                f"{self.title} needs a key in {variable(setting)}; set it, or remove "
                f"[sources.{self.name}] from imports.toml"
            )
        return key

    @cached_property
    def client(self) -> Client:
        return Client(
            self.options.url or self.url,
            secret_headers=self.secret_headers(),
            per_second=self.options.per_second or self.per_second,
            explain=self.explain,
        )

    def harvest(
        self, days: Days, folder: Path, not_before: datetime, orcids: Sequence[str] = ()
    ) -> Harvest:
        replies = KeptReplies(
            folder / self.name / f"{days.first}_{days.last}_{digest(self.client.name)[:8]}",
            not_before,
            secrets=[value.split()[-1] for value in self.secret_headers().values()],
        )
        queries = list(self.options.query or self.default_queries(replies))
        starts = range(0, len(orcids), _ORCIDS_IN_A_QUERY)
        queries += [self.by_orcids(orcids[at : at + _ORCIDS_IN_A_QUERY]) for at in starts]
        if not queries:
            raise OcaError(
                f"{self.title} cannot be searched for this institution: give a `ror`, a name "
                f"without `*`, or a `query` in [sources.{self.name}]"
            )
        whole = joined(self._harvest_of(query, days, replies) for query in queries)
        if cut := sum(record.authors_cut for record in whole.records):
            whole.warnings.append(f"{self.title}, {days}: {cut:,} records may lack some authors")
        log.info(
            f"{self.title}, {days}: records {len(whole.records):,}, "
            f"requests {self.client.requests_sent:,}"
        )
        return whole

    def _harvest_of(self, query: str, days: Days, replies: KeptReplies) -> Harvest:
        harvest = collect(self.name, self.entries(query, days, replies), self._checked_record)
        refuse_many_rejects(harvest)
        is_loose = not self.options.query and self.is_loose(query)
        return joined([harvest], partial(self._why_not, is_loose))

    def _why_not(self, is_loose: bool, record: Record) -> str | None:
        if is_loose and not may_be_of(self.institution, record):
            return "of another institution"
        return nameless(record)

    def _checked_record(self, entry: Json) -> Record:
        try:
            record = self.record(entry)
        except (AttributeError, LookupError, TypeError, ValueError) as error:
            raise UnusableError(f"it is not of the expected form ({error!r:.80})") from None
        if not record.source_id:
            raise UnusableError("it has no id")
        return record
