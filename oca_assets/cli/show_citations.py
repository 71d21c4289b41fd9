"""What `oca explain JOURNAL` prints of the citation graph."""

from collections.abc import Sequence

from oca_assets.analysis.explanations import Citations, Citing, Impact
from oca_assets.cli.text import checked, table
from oca_assets.core.text import years_text


def citation_lines(found: Citations, years: Sequence[int], most: int | None) -> list[str]:
    period = years_text(years)
    lines = [
        f"\nWho cites it in {period}: {found.links:,} links to its outputs of any year, "
        f"{found.links_from_no_journal:,} of them from outside journals",
        _citing_table("journal", found.journals, found.links, most),
    ]
    if found.countries is not None:
        lines += [
            "\nThe countries of the citing outputs (a link counts for each that its authors name)",
            _citing_table("country", found.countries, found.links, most),
        ]
    if found.impacts:
        lines.append("\nimpact_2y: a year's links to its articles and reviews of the two before")
        lines += map(_impact_line, found.impacts)
    if found.links_2y:
        rows = (
            (
                *(link.citing_id, link.citing_year, link.citing_journal_title),
                *(link.cited_id, link.cited_year, link.references_count),
            )
            for link in found.links_2y
        )
        lines += [
            "\nThe links behind impact_2y (references between versions make one link)",
            table(("citing", "year", "in", "cited", "year", "references"), rows, most),
        ]
    return lines


def _citing_table(kind: str, citing: list[Citing], total: int, most: int | None) -> str:
    rows = (
        (each.id, each.name, each.links, 100 * each.links / total, each.links_2y) for each in citing
    )
    return table((kind, "name", "links", "% of all", "in impact_2y"), rows, most)


def _impact_line(impact: Impact) -> str:
    year = impact.citing_year
    if impact.impact_2y is None:
        return f"  {year}  none: it has no article or review of {year - 2} or {year - 1}"
    return (
        f"  {year}  {impact.links:,} links / {impact.citable_outputs:,} outputs = "
        f"{checked(impact.impact_2y)}; {impact.self_links:,} from the journal itself"
        + ("; provisional, as the year is not complete" if impact.is_provisional else "")
    )
