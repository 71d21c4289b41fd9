"""What ORCID adds: people's names and employers, and the outputs that they claim."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from oca_assets.core.database import Database, Relation
from oca_assets.core.shards import all_of, count_shards, in_shards
from oca_assets.schema.people import PEOPLE

# The memory that each takes while it is grouped or joined.
_BYTES_A_SIGNATURE = 50
_BYTES_A_DOI = 200
_BYTES_AN_AUTHORS_ROW = 240
_BYTES_A_CLAIM = 250


def _step(db: Database, name: str, **values: object) -> Relation:
    return db.query(f"observatory/people_steps/{name}.sql", **values)


def people(db: Database, live_works: Relation, orcid: Relation) -> Relation:
    """From the whole snapshot, so that a person has the same id in every year."""
    if not db.count(orcid):
        return db.empty(PEOPLE.types())
    signatures = db.store(_step(db, "signatures", live_works=live_works))
    shards = count_shards(db, db.count(signatures) * _BYTES_A_SIGNATURE)
    counted = (
        some.aggregate("person, author, count(*) AS works")
        for some in in_shards(signatures, "person", shards)
    )
    return _step(db, "people", orcid=orcid, signatures=all_of(db, map(db.store, counted)))


def with_claims(
    db: Database, authors: Relation, outputs: Relation, orcid: Relation, people: Relation
) -> Relation:
    """The rows of the listed authors, and those that OpenAlex lacks. These have no weight."""
    if not db.count(people):
        return authors
    dois = outputs.select("output_number, publication_year, unnest(credited_dois) AS doi")
    by_dois = in_shards(dois, "output_number", count_shards(db, db.count(dois) * _BYTES_A_DOI))
    claims = all_of(db, (db.store(_step(db, "claims", orcid=orcid, dois=d)) for d in by_dois))

    shards = count_shards(db, db.count(claims) * _BYTES_A_CLAIM)
    pairs = zip(*(in_shards(r, "output_number", shards) for r in (claims, outputs)), strict=True)
    uncredited = all_of(db, (_uncredited(db, own, some, people) for own, some in pairs))
    claimed = db.sql(
        "SELECT output_number, publication_year, entity_number, entity_id, name AS entity_name,"
        " orcid, 1 AS is_claimed FROM {{ people }} JOIN {{ uncredited }} USING (entity_number)",
        people=people,
        uncredited=uncredited,
    )
    listed = authors.select("*, 0 AS is_claimed")
    return db.sql("FROM {{ a }} UNION ALL BY NAME FROM {{ b }}", a=listed, b=db.store(claimed))


def _uncredited(db: Database, claims: Relation, outputs: Relation, people: Relation) -> Relation:
    """The claims that add an author: the output lists neither that ORCID nor an id of its owner."""
    listed = _step(db, "listed", outputs=outputs)
    under_each_id = db.sql(
        """
        SELECT claims.*, entity_number, takes_claims
        FROM {{ people }} JOIN {{ claims }} AS claims ON person = orcid_number(orcid)
        """,
        people=people,
        claims=db.store(_step(db, "unlisted", claims=claims, listed=listed, key="person")),
    )
    rest = _step(db, "unlisted", claims=db.store(under_each_id), listed=listed, key="entity_number")
    return db.store(rest.filter("takes_claims = 1"))


@dataclass(frozen=True)
class Directory:
    """The table `people`, and what tells their employers apart."""

    people: Relation
    organisations: Relation
    ror: Relation

    def bytes_a_row(self, db: Database) -> int:
        """What `named` takes for each author's row of `output_entities`."""
        return _BYTES_AN_AUTHORS_ROW if db.count(self.people) else 0

    def named(self, db: Database, shards: Sequence[Relation]) -> Iterator[Relation]:
        """Each shard of the keys, with people's names and employers."""
        if not db.count(self.people):
            return (keys.select("*, NULL AS employers, NULL AS employer_ids") for keys in shards)
        employers = db.store(_step(db, "employers", organisations=self.organisations, ror=self.ror))
        return (
            _step(db, "named_keys", keys=keys, people=self.people, employers=employers)
            for keys in shards
        )
