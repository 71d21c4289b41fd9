"""Months, the unit of a harvest. One is named as 2026-03."""

from datetime import UTC, date, datetime, time, timedelta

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
