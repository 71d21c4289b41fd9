"""The span that a user means."""

from oca_assets.core.errors import OcaError
from oca_assets.schema.columns import Periods, Span


def find_span(periods: Periods, name: str) -> Span:
    for span in periods.spans:
        if span.name == name:
            return span
    raise OcaError(f"the span is one of {', '.join(span.name for span in periods.spans)}")
