"""The bridge from each output to its entities. `entity_kinds/` has a query for each kind."""

from oca_assets.core.database import Database, Relation
from oca_assets.observatory.geography import countries


def output_entities(
    db: Database, outputs: Relation, organisations: Relation, crossref: Relation, groups: Relation
) -> Relation:
    def query(name: str, **values: object) -> Relation:
        return db.query(f"observatory/entity_kinds/{name}.sql", **values)

    institutions, funders, publishers = (
        organisations.filter(f"entity_type = '{kind}'")
        for kind in ("institution", "funder", "publisher")
    )
    authorships = query("authorships", outputs=outputs)
    affiliations = db.store(
        query("affiliations", authorships=authorships, institutions=institutions)
    )
    output_institutions = db.store(
        query("institutions", affiliations=affiliations, institutions=institutions)
    )
    shares = db.store(query("country_shares", authorships=authorships, affiliations=affiliations))
    records = db.store(query("crossref_records", outputs=outputs, crossref=crossref))
    geography = countries(db)

    kinds = {
        "author": query("authors", authorships=authorships),
        "institution": output_institutions,
        **{
            kind: query("places", kind=kind, country_shares=shares, countries=geography)
            for kind in ("country", "subregion", "region")
        },
        "funder": query("funders", outputs=outputs, crossref_records=records, funders=funders),
        "publisher": query(
            "publishers", outputs=outputs, crossref_records=records, publishers=publishers
        ),
        "journal": query("journals", outputs=outputs),
        "book": query("books", crossref_records=records),
        "group": query(
            "groups",
            output_institutions=output_institutions,
            institutions=institutions,
            groups=groups,
        ),
    }
    return db.sql(
        """
        SELECT * REPLACE (flag(is_inherited = 1) AS is_inherited) FROM (
            {% for kind, rows in kinds.items() %}
            {% if not loop.first %}UNION ALL BY NAME{% endif %}
            (SELECT {{ kind }} AS entity_type, * FROM {{ rows }})
            {% endfor %}
        )
        """,
        kinds=kinds,
    )
