"""Which zip each work is in, which zips were handed over, and what the repository once had.

Nobody need tell us that a zip has gone. So a work stays in the zip of the months for which it was
first packed, and is in no later one.
"""

from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path

from pydantic import BaseModel

from oca_assets.imports import saved
from oca_assets.imports.deposit.ledger import Entry
from oca_assets.imports.identity import Finder, names_of
from oca_assets.imports.statuses import DUPLICATE, HANDED_OVER, REFUSED, REJECTED
from oca_assets.schema.import_records import Publication

FILE = "offers.json"
ARCHIVE = "new-items.zip"
EARLIER = "earlier"

# The last month that has been harvested, and how many have. A further month begins another batch.
Batch = tuple[str, int]


class Offer(BaseModel):
    names: list[str]
    batch: Batch | None = None  # in which it was first packed
    packed_in: str | None = None  # the zip that has it now, in the folder to review
    handed_over_in: str | None = None
    item: str | None = None  # that it was last seen as
    repository: str | None = None  # its URL, so that a test server does not count for the real one


class Offers(BaseModel):
    works: list[Offer] = []

    def of(self, publications: Sequence[Publication]) -> list[Offer]:
        """Where works have been joined since, the offer that got further counts."""
        names = [names_of(each.keys, each.record.doi) for each in publications]
        finder, found = Finder(names), {}
        for offer in sorted(self.works, key=lambda o: (bool(o.item), bool(o.handed_over_in))):
            found[finder.find(offer.names)] = offer
        for index, own in enumerate(names):
            if index not in found:
                self.works.append(found.setdefault(index, Offer(names=own)))
        return [found[index] for index in range(len(names))]

    def forget(self, names: Collection[str]) -> None:
        self.works = [offer for offer in self.works if set(offer.names).isdisjoint(names)]

    def save(self, ledger: Path) -> None:
        made = [each for each in self.works if each.batch or each.item]
        saved.save(ledger / FILE, Offers(works=made))


def load_offers(ledger: Path) -> Offers:
    return saved.load(ledger / FILE, Offers)


def zip_for(offer: Offer, present: Batch) -> str:
    offer.batch = offer.batch or present
    return ARCHIVE if offer.batch == present else f"{EARLIER}/new-items-to-{offer.batch[0]}.zip"


def with_history(
    publication: Publication,
    offer: Offer,
    entry: Entry | None,
    items: Collection[str],
    url: str | None,
) -> Publication:
    """A work that has gone to the repository once is not new again. `items` are those it lists."""
    if publication.status in (DUPLICATE, REJECTED):
        return publication
    if offer.item and offer.repository == url and offer.item not in items:
        status, reason = REFUSED, f"the repository had it as {offer.item}, and lists it no more"
    elif entry and entry.is_settled and entry.stage == "removed":
        status, reason = REFUSED, f"it was deposited as {entry.item}, and has been removed"
    elif entry and entry.is_settled:
        status, reason = HANDED_OVER, f"it was deposited as {entry.item}, which is not to be seen"
    elif offer.handed_over_in:
        status, reason = HANDED_OVER, f"it is in {offer.handed_over_in}"
    else:
        return publication
    return replace(publication, status=status, reason=reason)
