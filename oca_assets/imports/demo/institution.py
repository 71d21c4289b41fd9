"""The synthetic institution: its staff, and two months of its works as four sources have them.

The DOIs have Crossref's test prefix, and no ORCID or ROR id of these forms is ever given out.
"""

from dataclasses import replace

from oca_assets.schema.import_records import Affiliation, Author, Record

NAME = "Synthetic University"
ROR = "000000000"
SCOPUS_ID = "60000000"
MONTHS = ("2025-01", "2025-02")

_HERE = Affiliation(f"{NAME}, Sample Town", (f"ror:{ROR}", f"scopus:{SCOPUS_ID}"))
_ELSEWHERE = Affiliation("Placeholder Institute, Other Town", ("scopus:60000001",))


def _author(family: str, given: str, place: Affiliation, orcid: str | None = None) -> Author:
    return Author(f"{family}, {given}", family, given, orcid, affiliations=(place,))


ALPHA = _author("Sample-Alpha", "Author", _HERE, "0000-0000-0000-001X")
_BETA = _author("Sample-Beta", "Author", _HERE)
_NAMESAKE = _author("Sample-Gamma", "A.", _HERE)
_GUEST = _author("Sample-Guest", "Author", _ELSEWHERE)
STAFF = f"""\
id,family_name,given_name,unit,orcid
1,Sample-Alpha,Author,Laboratory of Examples,{ALPHA.orcid}
2,Sample-Beta,Author,Department of Samples,
3,Sample-Gamma,Author,Department of Samples,
4,Sample-Gamma,Another,Laboratory of Examples,
"""


def _work(number: int, title: str, date: str, *authors: Author, type: str = "Article") -> Record:
    return Record(
        "",
        str(number),
        title,
        f"10.5555/synthetic.{number}",
        type=type,
        year=int(date[:4]),
        date=date,
        authors=authors,
        journal="Journal of Synthetic Results",
        volume="1",
        pages=f"{number}01-{number}20",
    )


OPEN = _work(1, "Sediment transport in imaginary rivers", "2025-01-10", ALPHA, _GUEST)
RESTRICTED = _work(2, "A census of fictitious alpine beetles", "2025-01-20", _BETA)
HELD = _work(3, "Thermal limits of hypothetical alloys", "2025-01-25", ALPHA, _BETA)
IN_REVIEW = _work(4, "Reading habits in an invented town", "2025-02-03", _BETA)
_FOREIGN = _work(5, "Tides of a sea that does not exist", "2025-02-05", _GUEST)
_EDITORIALS = (
    _work(6, "Editorial", "2025-01-02", ALPHA, type="Editorial"),
    _work(7, "Editorial", "2025-02-02", _BETA, type="Editorial"),
)
PAPER = _work(8, "Scheduling make-believe trains", "2025-02-14", _NAMESAKE, type="Conference Paper")
EXPORT = f"""\
TY  - JOUR
TI  - Soil bacteria of a notional orchard
AU  - Sample-Beta, A.
AD  - Synthetic Univ, Sample Town
T2  - Journal of Synthetic Results
PY  - 2025
ER  -\x20

TY  - JOUR
TI  - {OPEN.title}.
AU  - Sample-Alpha, A.
AU  - Sample-Guest, A.
T2  - J Synth Results
PY  - 2025
VL  - 1
SP  - 101
ER  -\x20
"""


def records_by_source() -> dict[str, list[Record]]:
    def listed(source: str, prefix: str, *works: Record) -> list[Record]:
        return [replace(w, source=source, source_id=prefix + w.source_id) for w in works]

    late = replace(RESTRICTED, date="2025-02-01")  # it reaches this source a month later
    return {
        "wos": listed("wos", "00000000000000", OPEN, RESTRICTED, HELD, _FOREIGN),
        "scopus": listed("scopus", "2-s2.0-", OPEN, late, IN_REVIEW, *_EDITORIALS, PAPER),
        "openalex": listed("openalex", "W", OPEN, HELD),
    }
