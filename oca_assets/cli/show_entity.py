"""What `oca explain COUNTRY` and `oca explain INSTITUTION` print."""

from collections.abc import Iterator

from oca_assets.analysis.explain_entity import EntityExplanation, EntityFigures, Ratio
from oca_assets.cli.text import checked, interval_text, number, table
from oca_assets.core.database import records
from oca_assets.core.text import short, years_text
from oca_assets.publishing import words
from oca_assets.publishing.words import ENGLISH
from oca_assets.sources.titles import plain_title

_DIVISIONS = {
    "open_pct": ("open", "100 × {total} / {size} outputs"),
    "international_pct": ("international", "100 × {total} / {size} outputs with a known country"),
    "fractional_mncs": ("MNCS", "part × score {total} / parts {size}"),
    "fractional_pp_top_10pct": ("PP(top 10%)", "100 × part × top weight {total} / parts {size}"),
    "mncs": ("MNCS", "scores {total} / {size} outputs"),
    "pp_top_10pct": ("PP(top 10%)", "100 × top weights {total} / {size} outputs"),
}


def entity_text(entity: EntityExplanation, most: int | None) -> str:
    """No more than `most` outputs are listed."""
    total = entity.total
    lines = [
        f"{short(entity.name)} ({short(entity.entity_id)}), {years_text(entity.period)}, "
        f"by subfield, {entity.span}",
        f"OpenAlex release {entity.release_date or 'of unknown date'}, "
        f"results {entity.citation.id}",
        entity.reference.sentence,
        *ENGLISH.provisional(entity.provisional_years, entity.span),
        f"\nOutputs: {total.outputs:,}. Its parts of them add up to "
        f"{number(total.fractional_count)}.",
        "An output is split equally among its authors, and an author's part among their "
        f"{'countries' if entity.entity_type == 'country' else 'institutions'}.",
    ]
    if total.inherited:
        lines.append(f"It has {total.inherited:,} only through institutions under it.")
    lines += ["Those that add most to its fractional MNCS come first.", _outputs(entity, most)]
    if entity.unscored_years:
        fault = ENGLISH.text(words.unscored(entity.unscored_years, entity.span))
        lines.append(f"\nWithout a score: {fault}.")
    if entity.unscored:
        lines += [
            "\nWithout a score. That needs a countable work, a journal, a subfield and a baseline.",
            table(("type", "outputs"), entity.unscored.items()),
        ]
    if len(entity.period) > 1:
        for year in entity.years:
            lines += _figure_lines(f"In {year.year}", year, entity.span)
    lines += _figure_lines(f"In {years_text(entity.period)}", total, entity.span)
    return "\n".join(lines)


def _outputs(entity: EntityExplanation, most: int | None) -> str:
    rows = [
        (
            *(row["output_id"], str(row["publication_year"]), row["output_type"]),
            *(row["citations_openalex"], row["score"], row["fractional_weight"]),
            plain_title(row["title"] or ""),
        )
        for row in records(entity.outputs if most is None else entity.outputs.limit(most))
    ]
    header = ("output", "year", "type", "all citations", "score", "its part", "title")
    return table(header, rows, count=entity.total.outputs)


def _figure_lines(heading: str, figures: EntityFigures, span: str) -> Iterator[str]:
    def divisions(*names: str) -> list[str]:
        return [_division(name, figures.ratios[name]) for name in names if name in figures.ratios]

    scored = f"{figures.scored:,} with a score (by subfield, {span})"
    yield f"\n{heading}: {figures.outputs:,} outputs, {scored}"
    yield from divisions("open_pct", "international_pct")
    for prefix, counting, is_comparable in (
        ("fractional_", "Fractional: by its part of each output", figures.fractional_is_comparable),
        ("", "Full: a shared output counts for every partner", figures.is_comparable),
    ):
        if lines := divisions(f"{prefix}mncs", f"{prefix}pp_top_10pct"):
            yield f"  {counting} ({'comparable' if is_comparable else 'NOT comparable: too few'})"
            yield from (f"  {line}" for line in lines)


def _division(name: str, ratio: Ratio) -> str:
    label, form = _DIVISIONS[name]
    text = f"  {label:<15}{form.format(total=number(ratio.total), size=number(ratio.size))} = "
    text += checked(ratio.checked) if ratio.checked else number(ratio.value)
    return text + (interval_text(*ratio.interval) if ratio.interval else "")
