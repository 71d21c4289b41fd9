"""Scoring `oca dedupe` against labelled groups, as the published benchmarks do."""

import csv
from dataclasses import dataclass


@dataclass(frozen=True)
class Score:
    records: int = 0
    duplicates: int = 0  # a group of n holds n - 1
    found: int = 0
    merged_away: int = 0  # distinct works

    def __add__(self, other):
        return Score(
            *(a + b for a, b in zip(vars(self).values(), vars(other).values(), strict=True))
        )


def column(path, name):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return [row[name] for row in csv.DictReader(file)]


def score(labelled, result):
    labels, groups = column(labelled, "group"), column(result, "group_id")
    pieces = len(set(zip(labels, groups, strict=True)))
    records = len(labels)
    return Score(records, records - len(set(labels)), records - pieces, pieces - len(set(groups)))
