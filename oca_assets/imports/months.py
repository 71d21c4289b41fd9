"""Months, the unit of a harvest. One is named as 2026-03."""

import re
from collections.abc import Sequence
from datetime import UTC, date, datetime, time, timedelta

from oca_assets.core.errors import OcaError
from oca_assets.core.progress import log

FORMAT = "%Y-%m"


def today() -> date:
    return datetime.now(UTC).date()


def first_day(month: str) -> date:
    return date.fromisoformat(f"{month}-01")


def last_day(month: str) -> date:
    return first_day(shifted(month, 1)) - timedelta(days=1)


def shifted(month: str, by: int) -> str:
    year, number = divmod(first_day(month).year * 12 + first_day(month).month - 1 + by, 12)
    return f"{year:04}-{number + 1:02}"


def kept_since(month: str, max_age_days: int | None, now: datetime) -> datetime:
    """The time before which a month's kept replies will not do.

    Those from before its end hold only a part of it, so they last until the end of their day.
    """
    whole = datetime.combine(min(last_day(month) + timedelta(days=1), now.date()), time(), UTC)
    return whole if max_age_days is None else max(whole, now - timedelta(days=max_age_days))


def span(
    first: str | None, last: str | None, again: bool, names: Sequence[str]
) -> tuple[str, str] | None:
    """The first and last month. A month is harvested whole, or a part would pass for all of it.

    `names` are what the caller calls the three arguments.
    """
    if first is None:
        if last or again:
            raise OcaError(f"{names[1]} and {names[2]} need {names[0]}")
        return None
    now = today()
    start = _day(names[0], first, is_end=False)
    end = _day(names[1], last, is_end=True) if last else now
    if start > min(end, now):
        raise OcaError(
            f"{names[0]} {start} is after {'today' if start > now else f'{names[1]} {end}'}"
        )
    whole = start.strftime(FORMAT), min(end, now).strftime(FORMAT)
    if start.day != 1 or end < min(last_day(whole[1]), now):
        log.info(f"Harvesting whole months: {whole[0]}-01 to {last_day(whole[1])}")
    return whole


def _day(flag: str, typed: str, is_end: bool) -> date:
    try:
        if match := re.fullmatch(r"([12][0-9]{3})(?:-([0-9]{1,2})(?:-([0-9]{1,2}))?)?", typed):
            year, month = int(match[1]), int(match[2] or (12 if is_end else 1))
            day = date(year, month, int(match[3] or 1))
            return last_day(day.strftime(FORMAT)) if is_end and not match[3] else day
    except ValueError:
        pass
    raise OcaError(f"{flag}: {typed} is not a date; write it as 2026-03-31, 2026-03 or 2026")
