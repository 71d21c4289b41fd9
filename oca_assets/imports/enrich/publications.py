"""What becomes of each work, and why."""

from collections.abc import Sequence
from dataclasses import replace

from oca_assets.imports import statuses
from oca_assets.imports.config import Config
from oca_assets.imports.enrich.authors import affiliations_of
from oca_assets.imports.enrich.authorships import Us
from oca_assets.imports.identity import names_of
from oca_assets.imports.review.decisions import ACCEPT, REJECT, Decided, Decisions
from oca_assets.schema.import_records import Authorship, Person, Publication, Work

_NAMES_SHOWN = 3


def publications_of(
    works: Sequence[Work],
    staff: Sequence[Person],
    config: Config,
    decisions: Decisions | None = None,
    first_year: int | None = None,
) -> list[Publication]:
    us = Us(config.institution, staff)
    names = [names_of((member.key for member in work.members), work.record.doi) for work in works]
    decided = (decisions or Decisions()).on(names)
    return [
        _publication(*each, us, config, first_year) for each in zip(works, decided, strict=True)
    ]


def _publication(
    work: Work, decided: Decided, us: Us, config: Config, first_year: int | None
) -> Publication:
    authorships, verdict, year = (
        us.authorships(work, decided.authors),
        decided["decision"],
        work.record.year,
    )
    name, collection, why_nowhere = _destination(work, decided, config)
    is_ours, whose = _whose(work, authorships, us)
    if verdict == ACCEPT:
        is_ours, whose, first_year = True, "you accepted it", None
    if verdict == REJECT:
        is_ours, status, reason = False, statuses.REJECTED, "you rejected it"
    elif work.held:
        state = f" ({work.held.state})" if work.held.state else ""
        reason = f"the repository has it as {work.held.source_id}{state}, by {work.held_rule}"
        reason += "; it has been retracted" if work.record.is_retracted else ""
        is_ours, status = True, statuses.DUPLICATE
    elif is_ours is False:
        status, reason = statuses.NO_LOCAL_AUTHOR, whose
    elif work.record.is_retracted and not decided.accepts(statuses.RETRACTED):
        status, reason = statuses.RETRACTED, "a source says that it was retracted or withdrawn"
    elif year and first_year and year < first_year and not work.doubt:
        status = statuses.TOO_OLD
        reason = f"it is of {year}, and `first_year` under [sources] is {first_year}"
    elif why_nowhere:
        status, reason = statuses.NO_COLLECTION, why_nowhere
    elif work.doubt or not is_ours:
        status = statuses.DOUBTFUL
        reason = "; ".join(filter(None, (work.doubt, None if is_ours else whose)))
    else:
        status, reason = statuses.NEW, whose
    return Publication(
        replace(
            work.record,
            title=decided["title"] or work.record.title,
            authors=tuple(each.author for each in authorships),
        ),
        tuple(member.key for member in work.members),
        status,
        reason,
        authorships,
        name,
        collection,
        held=work.held,
        is_ours=is_ours,
        coar_type=config.coar_type(name) if name else None,
    )


def _destination(
    work: Work, decided: Decided, config: Config
) -> tuple[str | None, str | None, str | None]:
    """The repository's type, the collection, and why it has none."""
    # The first record with a type decides. One source's "editorial" is another's "article".
    typed = next((member for member in work.members if member.type), work.record)
    if chosen := decided["type"]:
        name, what = chosen if chosen in config.types else None, f'your type "{chosen}"'
    else:
        name = config.type_for(typed.source, typed.type or "")
        what = f'the type "{typed.type}" of {typed.source}' if typed.type else ""
    if name is None:
        why = f"{what} is not under [types]" if what else "no record gives its type"
        return None, decided["collection"] or None, why
    collection = decided["collection"] or config.types[name].collection
    return name, collection, None if collection else f'[types."{name}"] names no collection'


def _whose(work: Work, authorships: Sequence[Authorship], us: Us) -> tuple[bool | None, str]:
    """Whether it is ours, and why. None where only the librarian can tell."""
    if local := [each.author.name for each in authorships if each.is_local]:
        return True, f"by {_some(local)}"
    if us.addresses.any_among(affiliations_of(work)):
        return True, "the institution is among its affiliations, but no record says whose it is"
    if maybe := [
        f"{each.author.name} may be {' or '.join(person.name for person in each.candidates)}"
        for each in authorships
        if each.candidates
    ]:
        return None, f"only a name ties it to the institution: {_some(maybe)}"
    tied = {each.person.person_id for each in authorships if each.person}
    if people := [p.name for p in us.with_untied_orcids(work) if p.person_id not in tied]:
        return None, f"it has the ORCID of {_some(people)}, but no author of that name"
    notes = [f"{each.author.name}: {each.note}" for each in authorships if each.note]
    if affiliations_of(work):
        return False, _some(["no affiliation is the institution's", *notes])
    return False, _some(["it has no affiliations, and no author is matched to the staff", *notes])


def _some(names: Sequence[str]) -> str:
    more = len(names) - _NAMES_SHOWN
    return "; ".join(names[:_NAMES_SHOWN]) + (f" and {more:,} more" if more > 0 else "")
