"""What SciELO's labels say that a document is."""

import re

# The codes of `article.v71`. Newer records have a name there instead.
_NAMES = {
    "oa": "research-article",
    "ra": "review-article",
    "cr": "case-report",
    "er": "correction",
    "re": "retraction",
    "ax": "addendum",
    **dict.fromkeys(("ed", "in", "pv"), "editorial"),
    "le": "letter",
    "rc": "book-review",
    "ab": "abstract",
    "an": "news",
    "pr": "press-release",
}

# Each with its type in OpenAlex's vocabulary.
NOTICES = {
    **dict.fromkeys(("correction", "erratum", "addendum"), "erratum"),
    **dict.fromkeys(("retraction", "partial-retraction", "expression-of-concern"), "retraction"),
}
# The other types of SciELO's publishing schema that present no research. It has renamed some.
NOT_RESEARCH = NOTICES | {
    **dict.fromkeys(("editorial", "editorial-material", "introduction"), "editorial"),
    **dict.fromkeys(("letter", "reply"), "letter"),
    **dict.fromkeys(
        ("referee-report", "reviewer-report", "aggregated-review-documents"), "peer-review"
    ),
    "book-review": "book-review",
    "abstract": "conference-abstract",
    **dict.fromkeys(("news", "press-release", "announcement", "calendar", "in-brief"), "other"),
    **dict.fromkeys(("obituary", "interview", "oration", "meeting-report"), "other"),
    **dict.fromkeys(("books-received", "book-received", "product-review"), "other"),
}


def document_type(named: str | None, coded: str | None) -> str | None:
    """From `document_type` and `article.v71`. Where they differ, the less like research holds."""
    labels = (re.sub(r"[\s_]+", "-", label) for label in (named, coded) if label)
    names = [_NAMES.get(label, label) for label in labels]
    return min(
        names,
        key=lambda name: (name not in NOTICES, name not in NOT_RESEARCH, name == "undefined"),
        default=None,
    )
