"""What SciELO's labels say that a document is."""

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
    **dict.fromkeys(("retraction", "partial-retraction"), "retraction"),
}
NOT_RESEARCH = NOTICES | {
    "editorial": "editorial",
    "letter": "letter",
    "book-review": "book-review",
    "abstract": "conference-abstract",
    "news": "other",
    "press-release": "other",
}


def document_type(named: str | None, coded: str | None) -> str | None:
    """From `document_type` and `article.v71`. Where they differ, the less like research holds."""
    names = [_NAMES.get(label, label) for label in (named, coded) if label]
    return min(
        names,
        key=lambda name: (name not in NOTICES, name not in NOT_RESEARCH, name == "undefined"),
        default=None,
    )
