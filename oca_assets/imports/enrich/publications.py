"""What becomes of each work, and why."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from oca_assets.imports.config import Config, Target
from oca_assets.imports.enrich.authors import Us, affiliations_of
from oca_assets.schema.import_records import Authorship, Person, Publication, Work

STATUSES = ("new", "duplicate", "doubtful", "no local author", "no collection")
NEW, DUPLICATE, DOUBTFUL, NO_LOCAL_AUTHOR, NO_COLLECTION = STATUSES


def publications_of(
    works: Sequence[Work], staff: Sequence[Person], config: Config
) -> list[Publication]:
    us = Us(config.institution, staff)
    return [_publication(work, us, config.types) for work in works]


def _publication(work: Work, us: Us, types: Mapping[str, Target]) -> Publication:
    authorships = us.authorships(work)
    # The first record with a type decides. One source's "editorial" is another's "article".
    typed = next((member for member in work.members if member.type), work.record)
    name = _repository_type(typed.source, typed.type or "", types)
    collection = types[name].collection if name else None
    ours = _why_ours(work, authorships, us)
    if work.held:
        state = f" ({work.held.state})" if work.held.state else ""
        reason = f"the repository has it as {work.held.source_id}{state}, by {work.held_rule}"
        status = DUPLICATE
    elif not ours:
        status, reason = NO_LOCAL_AUTHOR, _why_not_ours(work, authorships)
    elif name is None:
        what = f'the type "{typed.type}" of {typed.source} is not under [types]'
        status, reason = NO_COLLECTION, what if typed.type else "no record gives its type"
    elif collection is None:
        status, reason = NO_COLLECTION, f'[types."{name}"] names no collection'
    elif work.doubt:
        status, reason = DOUBTFUL, work.doubt
    else:
        status, reason = NEW, ours
    return Publication(
        replace(work.record, authors=tuple(each.author for each in authorships)),
        tuple(member.key for member in work.members),
        status,
        reason,
        authorships,
        name,
        collection,
        held=work.held,
    )


def _repository_type(source: str, typed: str, types: Mapping[str, Target]) -> str | None:
    """Web of Science gives several, as in "Article; Early Access"."""
    names = {each.casefold(): name for name in types for each in types[name].source_types}
    for part in (typed, *typed.split(";")):
        for key in (f"{source}:{part.strip()}", part.strip()):
            if name := names.get(key.casefold()):
                return name
    return None


def _why_ours(work: Work, authorships: Sequence[Authorship], us: Us) -> str | None:
    if local := [each.author.name for each in authorships if each.is_local]:
        more = f" and {len(local) - 3:,} more" if len(local) > 3 else ""
        return f"by {'; '.join(local[:3])}{more}"
    if us.is_among(affiliations_of(work)):
        return "the institution is among its affiliations, but no record says whose it is"
    return None


def _why_not_ours(work: Work, authorships: Sequence[Authorship]) -> str:
    notes = [f"{each.author.name}: {each.note}" for each in authorships if each.note]
    if affiliations_of(work):
        return "no affiliation is the institution's, and no author has a staff member's identifier"
    return "; ".join(["it has no affiliations, and no author is matched to the staff", *notes])
