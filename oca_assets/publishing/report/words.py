"""The report's phrases. The browser names countries and languages."""

from typing import Any

from oca_assets.publishing.reference import ReferenceSet
from oca_assets.publishing.words import Words

# SciELO's national collections. The others have names of their own, in the phrases.
COLLECTION_COUNTRIES = {
    **{"arg": "AR", "bol": "BO", "chl": "CL", "col": "CO", "cri": "CR", "cub": "CU"},
    **{"dom": "DO", "ecu": "EC", "esp": "ES", "mex": "MX", "per": "PE", "prt": "PT"},
    **{"pry": "PY", "scl": "BR", "sza": "ZA", "ury": "UY", "ven": "VE"},
}


def phrases(language: str, against: ReferenceSet) -> dict[str, Any]:
    """Those that explain a score are as the reference set has them."""
    words, of_workbooks = Words(language).report, Words(language).own
    words |= {"notes": of_workbooks["notes"], "profile": of_workbooks["headings"]}
    values = {
        "works": f"{against.works:,}".replace(",", words["thousands"]),
        "date": against.label.counted_on,
    }
    own = words.pop("reference_sets")[against.kind]
    return words | {name: phrase.format(**values) for name, phrase in own.items()}
