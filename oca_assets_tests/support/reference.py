"""The method once more, in plain Python and exact fractions. It shares no code with the product."""

import math
import statistics
from collections import defaultdict
from fractions import Fraction
from itertools import combinations

ALPHA = {"domain": "0.0003", "field": "0.001", "subfield": "0.005", "topic": "0.02"}
COUNTED_TYPES = ("article", "review", "data-paper", "software-paper")
SPANS = {"all_time": None, "window_2y": 2, "window_3y": 3, "window_5y": 5}


def is_countable(work):
    is_excluded = any(work.get(flag) for flag in ("is_xpac", "is_paratext", "is_retracted"))
    return work["type"] in COUNTED_TYPES and not is_excluded


def citations(work, window):
    if window is None:
        return work["cited_by_count"]
    year = work["publication_year"]
    return sum(
        c["cited_by_count"] for c in work["counts_by_year"] if year < c["year"] <= year + window
    )


def has_data(year, window):
    """Whether a year of the window is between 2012 and the release of 2026."""
    return window is None or any(2012 <= y <= 2026 for y in range(year + 1, year + window + 1))


def threshold(values, q):
    ordered = sorted(values)
    place = Fraction(100 - q, 100) * (len(ordered) - 1)
    low, high = ordered[math.floor(place)], ordered[math.ceil(place)]
    return math.floor(low + (high - low) * (place - math.floor(place))) + 1


def top_weight(value, values, q):
    x, n = Fraction(q, 100), len(values)
    cut = min(t for t in set(values) if sum(v <= t for v in values) >= (1 - x) * n)
    if value != cut:
        return int(value > cut)
    return (x * n - sum(v > cut for v in values)) / values.count(cut)


def score(value, values):
    return Fraction(value * len(values), sum(values)) if sum(values) else 1


def journal_of(work):
    return work["primary_location"]["source"]["id"]


def cohorts(works, level):
    found = defaultdict(list)
    for work in works:
        if topic := work["primary_topic"]:
            found[
                work["publication_year"], (topic if level == "topic" else topic[level])["id"]
            ].append(work)
    return found


def metrics(works, level):
    """By (year, category id, journal id)."""
    rows = {}
    for key, cohort in cohorts(works, level).items():
        journals = defaultdict(list)
        for work in cohort:
            journals[journal_of(work)].append(work)
        median = statistics.median(len(own) for own in journals.values())
        required = max(12, math.ceil(Fraction(ALPHA[level]) * len(cohort)), math.ceil(median))
        for journal, own in journals.items():
            row = rows[*key, journal] = {
                "category_publications_count": len(cohort),
                "category_publications_mean": len(cohort) / len(journals),
                "category_publications_median": median,
                "journal_publications_count": len(own),
                "cohort_impact_min_pubs_required": required,
                "cohort_impact_is_comparable": int(len(own) >= required),
            }
            for year in range(2012, 2027):
                counts = (c for work in own for c in work["counts_by_year"] if c["year"] == year)
                row[f"citations_{year}"] = sum(c["cited_by_count"] for c in counts)
            for span, window in SPANS.items():
                row |= _span_figures(
                    span,
                    [citations(w, window) for w in own],
                    [citations(w, window) for w in cohort],
                    has_data(key[0], window),
                )
    return rows


def _span_figures(span, own, everyone, is_scored):
    suffix = "" if span == "all_time" else f"_{span}"
    mean, baseline = sum(own) / len(own), sum(everyone) / len(everyone)
    row = {
        f"category_citations_total{suffix}": sum(everyone),
        f"category_citations_mean{suffix}": baseline,
        f"citations{suffix}" if suffix else "journal_citations_total": sum(own),
        f"journal_citations_mean{suffix}": mean,
        f"journal_impact_cohort{suffix}": mean / baseline if baseline else 0,
    }
    if suffix:
        row[f"citations{suffix}_works"] = sum(value > 0 for value in own)
    for q in (1, 5, 10, 50):
        name, cut = f"top_{q}pct_{span}", threshold(everyone, q)
        reached = sum(value >= cut for value in own)
        row[f"{name}_citations_threshold"] = cut
        row[f"{name}_publications_count"] = reached
        row[f"{name}_publications_share_pct"] = 100 * reached / len(own)
        weights = sum(own.count(value) * top_weight(value, everyone, q) for value in set(own))
        row[f"{name}_fractional_share_pct"] = float(100 * weights / len(own)) if is_scored else None
    return row


def journal_scores(works, level, year):
    """By journal id."""
    values = defaultdict(lambda: defaultdict(list))
    for cohort in cohorts([w for w in works if w["publication_year"] == year], level).values():
        for span, window in SPANS.items():
            everyone = [citations(work, window) for work in cohort]
            for work, value in zip(cohort, everyone, strict=True):
                own = values[journal_of(work)]
                own[f"mncs_{span}"].append(score(value, everyone))
                for q in (1, 5, 10, 50):
                    own[f"pp_top_{q}pct_{span}"].append(100 * top_weight(value, everyone, q))
    unscored = tuple(span for span, window in SPANS.items() if not has_data(year, window))
    return {
        journal: {
            name: None if name.endswith(unscored) else float(sum(each) / len(each))
            for name, each in own.items()
        }
        for journal, own in values.items()
    }


def clusters(records, strategies, stock_titles):
    """Every pair compared. A record is a dict of sets and values that are normalised already."""

    def same_journal(a, b):
        return bool(a["issns"] & b["issns"]) or (a["journal"] and a["journal"] == b["journal"])

    def is_generic(title, record):
        uses = [r for r in records if title in r["titles"] and same_journal(r, record)]
        pids = [{r["pid"] for r in uses if r["collection"] == use["collection"]} for use in uses]
        recurs = len({r["year"] for r in uses}) >= 3 or any(len(each) >= 4 for each in pids)
        return len(title) < 15 or title in stock_titles or recurs

    def joins(a, b):
        titles = a["titles"] & b["titles"]
        if a["notice"] != b["notice"]:
            return False
        same_year = a["year"] == b["year"]
        earlier = a["pid"] == b["earlier"] or b["pid"] == a["earlier"]
        rules = {
            "doi": titles and a["dois"] & b["dois"],
            "pid": same_journal(a, b)
            and (earlier or (a["pid"] == b["pid"] and same_year and titles)),
            "title": same_journal(a, b)
            and same_year
            and any(not is_generic(t, a) and not is_generic(t, b) for t in titles),
        }
        return any(rules[strategy] for strategy in strategies)

    group = {(r["pid"], r["collection"]): {(r["pid"], r["collection"])} for r in records}
    for a, b in combinations(records, 2):
        if joins(a, b):
            united = group[a["pid"], a["collection"]] | group[b["pid"], b["collection"]]
            group |= dict.fromkeys(united, united)
    return {frozenset(members) for members in group.values()}
