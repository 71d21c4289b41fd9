"""The journal that a user means."""

from oca_assets.core.database import Database, Relation
from oca_assets.core.errors import OcaError
from oca_assets.core.text import short
from oca_assets.sources.titles import normal_title

_MOST_CANDIDATES = 8


def find_journal(
    db: Database, text: str, metrics: Relation, links: Relation, merged: Relation
) -> tuple[str, str]:
    """Its id and title, from an OpenAlex id, an ISSN or part of a title."""
    journal_id, issn = db.row(
        "SELECT openalex_url('S', openalex_number('S', {{ text }})),"
        " if(len({{ text }}) <= 9, issns_in({{ text }})[1], NULL)",
        text=text,
    )
    if journal_id:  # it may be one of a journal's other ids
        (journal_id,) = db.row(
            "SELECT coalesce(min(journal_id), {{ id }}) FROM {{ merged }}"
            " WHERE {{ id }} IN journal_other_ids",
            id=journal_id,
            merged=merged,
        )
    # By the links too, since a SciELO journal can have no counted article at all.
    named = db.sql(
        """
        SELECT journal_id, arg_min(title, (source, title)) AS title, as_set(list(title)) AS titles
        FROM (
            SELECT DISTINCT journal_id, journal_title AS title, 0 AS source FROM {{ metrics }}
            {% if issn %} WHERE journal_issn = {{ issn }} OR {{ issn }} IN journal_issns {% endif %}
            UNION
            SELECT DISTINCT scielo_journal_id, scielo_journal_title, 1 FROM {{ links }}
            {% if issn %} WHERE {{ issn }} IN scielo_issns {% endif %}
        )
        WHERE journal_id {% if journal_id %} = {{ journal_id }} {% else %} IS NOT NULL {% endif %}
        GROUP BY journal_id ORDER BY title, journal_id
        """,
        metrics=metrics,
        links=links,
        issn=issn,
        journal_id=journal_id,
    ).fetchall()
    if not (journal_id or issn):
        wanted = normal_title(text)
        named = [(id_, title, list(map(normal_title, titles))) for id_, title, titles in named]
        exact = [row for row in named if wanted in row[2]]
        named = exact or [row for row in named if wanted and any(wanted in t for t in row[2])]
    if not named:
        raise OcaError(
            f"no journal with indicators in that year or with SciELO articles matches {text!r}"
        )
    if len(named) > 1:
        listed = "; ".join(
            f"{short(id_)} {short(title)}" for id_, title, _ in named[:_MOST_CANDIDATES]
        )
        raise OcaError(f"{len(named)} journals match {text!r}; name one by its id: {listed}")
    return named[0][0], named[0][1] or ""
