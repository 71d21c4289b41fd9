"""The values that a work's `type` has, or once had, in OpenAlex."""

_TODAY = """
    article book book-chapter book-review conference-abstract conference-paper data-paper dataset
    dissertation editorial erratum letter libguides other paratext peer-review preprint
    reference-entry report retraction review software software-paper standard
    supplementary-materials
"""
# Older snapshots have `grant`, and Crossref's types.
_EARLIER = """
    book-part book-section book-series book-set book-track component database edited-book grant
    journal journal-article journal-issue journal-volume monograph posted-content proceedings
    proceedings-article proceedings-series reference-book report-component report-series
    standard-series
"""
WORK_TYPES = frozenset((_TODAY + _EARLIER).split())
