"""The package's stand-in for DSpace, with faults; and publications to deposit in it."""

from oca_assets.core.settings import Settings
from oca_assets.imports.demo.dspace import DSpace
from oca_assets.schema.import_records import Access, Author, Authorship, Publication, Record

PDF = b"%PDF-1.7\r\n\xff\x00 the full text\n%%EOF"
ORCID = "0000-0002-1825-0097"
HANG_UP = object()


class FaultyDSpace(DSpace):
    """`fault` sees each request first, and may reply in its place. `spoil` sees each reply."""

    def __init__(self, **options):
        super().__init__(**options)
        self.requests = []
        self.fault, self.spoil = lambda request: None, lambda request, reply: reply

    def answer(self, request):
        self.requests.append(request)
        reply = self.fault(request) or self.spoil(request, super().answer(request))
        return None if reply is HANG_UP else reply

    @property
    def settings(self):
        return Settings(dspace_user=self.user, dspace_password=self.password)

    @property
    def writes(self):
        return [r for r in self.requests if r.method != "GET" and r.path != "authn/login"]

    @property
    def deposited(self):
        return [item for item in self.items.values() if item.is_ours]


def without(value, key):
    """A reply's JSON, with that key taken out wherever it stands."""
    if isinstance(value, list):
        return [without(each, key) for each in value]
    if isinstance(value, dict):
        return {name: without(each, key) for name, each in value.items() if name != key}
    return value


def leave_out(collection, field):
    """Takes an input out of the collection's forms."""
    collection.forms = {
        name: [each for each in form if each.field != field]
        for name, form in collection.forms.items()
    }


def publication(number=1, *, people=(), pdf="text.pdf", record=None, **changes):
    """`people` stand between a first and a last author from elsewhere."""
    local = [
        Authorship(Author(f"{p.family}, {p.given[0]}.", orcid=p.orcid), True, p) for p in people
    ]
    authorships = (Authorship(Author("First, A.")), *local, Authorship(Author("Last, Z.")))
    described = {
        "source": "wos",
        "source_id": f"{number:015}",
        "title": f"Sediment transport in alpine river number {number}",
        "doi": f"10.1234/work.{number}",
        "year": 2025,
        "authors": tuple(each.author for each in authorships),
    }
    record = Record(**described | (record or {}))
    usual = {
        "keys": (record.key,),
        "status": "new",
        "reason": "not in the repository",
        "authorships": authorships,
        "repository_type": "Article",
        "collection": "123456789/1",
        "access": Access("gold", "cc-by", pdf=pdf),
    }
    return Publication(record, **usual | changes)
