"""The documents of a live ArticleMeta database."""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass, field

from bson.raw_bson import RawBSONDocument
from pymongo import MongoClient
from pymongo.database import Database
from pymongo.errors import OperationFailure, PyMongoError, ServerSelectionTimeoutError

from oca_assets.core.errors import InputError, without_credentials
from oca_assets.sources.articlemeta.document import FIELDS, RAW_BSON


@dataclass(frozen=True)
class Mongo:
    uri: str = field(repr=False)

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
            cause = f"the server refused (code {error.code}); check the user and the password"
        except (PyMongoError, ValueError) as error:
            cause = (
                f"cannot be read ({type(error).__name__}); check the URI, and percent-encode "
                "special characters in the password"
            )
        raise InputError(self, cause)
