"""Journals and links once more, in plain Python. Every pair is compared, and no code is shared.

A source, a work and an article are dicts of values that are normalised already.
"""

from collections import Counter
from itertools import combinations


def journal_numbers(sources, merges):
    """The journal of each source. `merges` maps a source's number to its survivor's."""

    def survivor(number):
        return survivor(merges[number]) if number in merges else number

    journal = {s["number"]: survivor(s["number"]) for s in sources}
    for a, b in combinations(sources, 2):
        if a["issn_l"] and (a["issn_l"], a["title"]) == (b["issn_l"], b["title"]):
            low, high = sorted((journal[a["number"]], journal[b["number"]]))
            journal = {number: low if was == high else was for number, was in journal.items()}
    return journal


def generic_titles(article, articles):
    """For articles of one record each, all in one collection."""

    def is_generic(title):
        uses = [a for a in articles if title in a["titles"] and a["issn"] == article["issn"]]
        return len(title) < 15 or len({a["year"] for a in uses}) >= 3 or len(uses) >= 4

    return set(filter(is_generic, article["titles"]))


def owner(work, works, articles, issns_of):
    """The article that takes a work and by which rule, or None."""
    for rule, dois in (("doi", {work["doi"]}), ("location_doi", work["location_dois"])):
        if claimants := [a for a in articles if a["dois"] & dois]:
            return rule, min(
                claimants,
                key=lambda a, dois=dois: (
                    work["title"] not in a["titles"],
                    a["type"] in ("erratum", "retraction"),
                    a["main_doi"] not in dois,
                    a["pid"],
                ),
            )
    qualifying = [
        a
        for a in articles
        if not is_found_by_doi(a, works)
        and work["title"] in a["titles"] - generic_titles(a, articles)
        and any(a["issn"] in issns_of(number) for number in work["sources"])
        and abs(work["year"] - a["year"]) <= 1
    ]
    return ("title", qualifying[0]) if len(qualifying) == 1 else None


def is_found_by_doi(article, works):
    return any(article["dois"] & {w["doi"], *w["location_dois"]} for w in works)


def merged_rows(works, articles, sources, merges, counted_types):
    """The rows by id, the reasons of the unmatched articles by PID, and each work's rule."""
    sources = [s for s in sources if any(s["number"] in w["sources"] for w in works)]
    journal_of = journal_numbers(sources, merges)

    def issns_of(number):
        return {s["issn_l"] for s in sources if journal_of[s["number"]] == journal_of[number]}

    def counts(work, label=None):
        return (label or work["type"]) in counted_types and not work["is_excluded"]

    owners = {w["number"]: owner(w, works, articles, issns_of) for w in works}
    rows = {
        f"W{w['number']}": _row([w], w["year"], journal_of[w["sources"][0]], None, set())
        for w in works
        if not owners[w["number"]] and counts(w) and w["sources"] and not w["is_retracted"]
    }
    reasons = {}
    for article in articles:
        label, year = article["type"], article["year"]
        versions = sorted(
            (w for w in works if owners[w["number"]] and owners[w["number"]][1] is article),
            key=lambda w, label=label, year=year: (
                not counts(w, label),
                abs(w["year"] - year),
                w["year"],
                w["number"],
            ),
        )
        journals = [
            *(
                journal_of[n]
                for w in versions
                for n in w["sources"]
                if article["issn"] in issns_of(n)
            ),
            *sorted(journal_of[n] for n in journal_of if article["issn"] in issns_of(n)),
            *(journal_of[n] for w in versions if counts(w, label) for n in w["sources"]),
        ]
        if not versions:
            unfound = "not_in_openalex" if article["dois"] else "no_doi"
            reasons[article["pid"]] = "doi_taken" if is_found_by_doi(article, works) else unfound
        elif not counts(versions[0], label) or any(w["is_retracted"] for w in versions):
            reasons[article["pid"]] = "not_countable"
        elif not journals:
            reasons[article["pid"]] = "no_journal"
        else:
            lead = versions[0]
            rows[f"W{lead['number']}"] = _row(
                versions,
                lead["year"] if abs(lead["year"] - year) <= 2 else year,
                journals[0],
                article["language"],
                article["full_texts"],
            )
    return rows, reasons, {f"W{number}": found[0] for number, found in owners.items() if found}


def _row(versions, year, journal, original, full_texts):
    by_year = sum((Counter(w["by_year"]) for w in versions), Counter())
    languages = {original, *full_texts, *(w["language"] for w in versions)} - {None}
    return {
        "all_work_ids": [f"W{w['number']}" for w in versions],
        "publication_year": year,
        "journal_id": f"S{journal}",
        "topic_id": next((f"T{w['topic']}" for w in versions if w["topic"]), None),
        "citations_total": sum(by_year.values()),
        "citations_window_2y": by_year[year + 1] + by_year[year + 2],
        "language": original or versions[0]["language"],
        "languages": sorted(languages),
        "is_multilingual": int(len(languages) > 1),
    }
