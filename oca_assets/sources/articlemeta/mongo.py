"""The documents of a live ArticleMeta database."""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from bson.raw_bson import RawBSONDocument
from pymongo import MongoClient
from pymongo.common import MIN_SUPPORTED_SERVER_VERSION
from pymongo.database import Database
from pymongo.errors import (
    ConnectionFailure,
    OperationFailure,
    PyMongoError,
    ServerSelectionTimeoutError,
)

from oca_assets.core.errors import InputError, without_credentials
from oca_assets.sources.articlemeta.document import FIELDS, RAW_BSON

_NOT_ALLOWED = (13, 18, 8000)  # unauthorised, authentication failed, and Atlas's code for both
_TOO_OLD = (
    f"the server is too old: the driver needs MongoDB {MIN_SUPPORTED_SERVER_VERSION} or later. "
    "Dump the articles with the server's own mongodump, and give that file instead"
)


@dataclass(frozen=True)
class Mongo:
    uri: str = field(repr=False)
    warnings: Sequence[str] = ()

    def __str__(self) -> str:
        return without_credentials(self.uri)

    @property
    def name(self) -> str:
        return str(self)

    def fingerprint(self) -> str:
        """A database has no size and time to go by, so this reads the fields that matter."""
        total = sum(
            int.from_bytes(hashlib.sha256(document.raw).digest()[:12])
            for _, document in self.documents()
        )
        return f"{self} {total:x}"

    def documents(self) -> Iterator[tuple[int, RawBSONDocument]]:
        try:
            with MongoClient[RawBSONDocument](self.uri) as client:
                database: Database[RawBSONDocument]
                database = client.get_default_database("articlemeta", RAW_BSON)
                projection = {"_id": False} | dict.fromkeys(FIELDS, True)
                yield from enumerate(database.articles.find({}, projection), 1)
            return
        # The driver's own messages can quote the URI, so none of their text is passed on.
        except ServerSelectionTimeoutError:
            cause = "the server cannot be reached"
        except OperationFailure as error:
            cause = f"the server refused (code {error.code})"
            if error.code in _NOT_ALLOWED:
                cause += "; check the user and the password"
        except ConnectionFailure:
            cause = "the connection to the server was lost"
        except (PyMongoError, ValueError) as error:
            cause = _TOO_OLD if "reports wire version" in str(error) else _bad_uri(error)
        raise InputError(self, cause)


def _bad_uri(error: Exception) -> str:
    return (
        f"cannot be read ({type(error).__name__}); check the URI, and percent-encode special "
        "characters in the password"
    )
