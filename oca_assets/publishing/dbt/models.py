"""The models: OpenAlex's relational schema as far as our tables fill it, and some marts."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from pathlib import Path
from string import Template

from oca_assets.core.sql import literal
from oca_assets.schema.editions import HISTORIES
from oca_assets.schema.indicators import JOURNAL_SCORES
from oca_assets.schema.observatory import TOPIC_LEADERS
from oca_assets.sources.openalex.placeholders import PLACEHOLDER_AUTHORS, PLACEHOLDER_INSTITUTION

# A model needs tables, or columns that the scan fills only for one group of assets.
SCAN = "openalex_scan"
DETAILS = f"{SCAN}.details"
REFERENCES = f"{SCAN}.referenced_works"

_URL = "https://openalex.org/"


@dataclass(frozen=True)
class Model:
    name: str
    description: str
    key: tuple[str, ...]  # only its first column is never null
    needs: tuple[str, ...]
    file: str | None = None  # in `sql/`, if it has another name
    entity: str = ""
    folder: str = "openalex"
    # False where only OpenAlex's own care keeps the key unique, so that a repeat just warns.
    has_sure_key: bool = True

    @property
    def sql(self) -> str:
        file = Path(__file__).with_name("sql") / f"{self.file or self.name}.sql"
        return Template(file.read_text("utf-8")).substitute(
            entity=self.entity,
            placeholder_authors=", ".join(literal(f"{_URL}A{n}") for n in PLACEHOLDER_AUTHORS),
            placeholder_institution=literal(f"{_URL}I{PLACEHOLDER_INSTITUTION}"),
        )


def _of_entity(entity: str) -> Iterator[Model]:
    needs, key = (f"openalex_{entity}s",), f"{entity}_id"
    yield Model(f"{entity}s", f"One row for each {entity}.", ("id",), needs)
    yield Model(
        f"{entity}s_ids", f"Each {entity}'s identifiers.", (key,), needs, "entity_ids", entity
    )
    yield Model(
        f"{entity}s_counts_by_year",
        f"Each {entity}'s works and citations in each year, as OpenAlex counts them.",
        (key, "year"),
        needs,
        "entity_counts_by_year",
        entity,
        has_sure_key=False,
    )


def _leaders(counted: str, needs: tuple[str, ...], file: str) -> Model:
    return Model(
        "leaders_by_topic",
        "The ten authors and the ten institutions with the most works in each topic, and any that "
        f"tie with the tenth. {counted}",
        ("topic_id", "entity_type", "entity_id"),
        needs,
        file,
        folder="marts",
        has_sure_key="outputs" in needs,
    )


# Of two with one name, the first that can be filled is written.
MODELS = (
    Model("works", "One row for each live work, of any type and year.", ("id",), (SCAN,)),
    Model("works_ids", "Each work's OpenAlex id and DOI.", ("work_id",), (SCAN,)),
    Model(
        "works_topics",
        "Each work's primary topic. Its other topics are not kept.",
        ("work_id", "topic_id"),
        (SCAN,),
    ),
    Model(
        "works_locations",
        "The journals among each work's locations. Repositories and other sources are not kept.",
        ("work_id", "source_id"),
        (SCAN,),
    ),
    Model(
        "works_authorships",
        "A row for each author of a work and each institution that the author names, or a single "
        "row where there is none. `author_id` is null where OpenAlex has identified nobody.",
        ("work_id", "author_number", "institution_id"),
        (DETAILS,),
    ),
    Model(
        "works_open_access",
        "Each work's open access status. `any_repository_has_fulltext` says whether one of its "
        "open locations is a repository.",
        ("work_id",),
        (DETAILS,),
    ),
    Model(
        "works_referenced_works",
        "Each work's references as OpenAlex lists them, also those to works that no longer exist.",
        ("work_id", "referenced_work_id"),
        (REFERENCES,),
    ),
    *(
        model
        for entity in ("author", "source", "institution", "publisher", "funder")
        for model in _of_entity(entity)
    ),
    Model(
        "institutions_geo",
        "Each institution's place.",
        ("institution_id",),
        ("openalex_institutions",),
    ),
    Model(
        "institutions_associated_institutions",
        "Each institution's parents, children and other related institutions.",
        ("institution_id", "associated_institution_id", "relationship"),
        ("openalex_institutions",),
    ),
    Model(
        "topics", "One row for each topic, with the levels above.", ("id",), ("openalex_topics",)
    ),
    _leaders(
        "It counts the outputs of the home's years, as `topic_leaders` does for each year.",
        ("outputs", "output_entities"),
        "leaders_from_outputs",
    ),
    _leaders(
        "The counts are OpenAlex's own, which cover only each one's most frequent topics.",
        ("openalex_authors", "openalex_institutions"),
        "leaders_from_entities",
    ),
    *(
        Model(
            f"{table.name}_by_edition",
            f"The rows of `{table.name}` in each saved edition, and in the present results. "
            "`edition_number` puts them in order.",
            HISTORIES[table].key,
            (table.name, HISTORIES[table].name),
            "by_edition",
            table.name,
            folder="marts",
        )
        for table in (JOURNAL_SCORES, TOPIC_LEADERS)
    ),
)


def models_filled_by(available: Collection[str]) -> list[Model]:
    chosen: dict[str, Model] = {}
    for model in MODELS:
        if all(need in available for need in model.needs):
            chosen.setdefault(model.name, model)
    return list(chosen.values())
