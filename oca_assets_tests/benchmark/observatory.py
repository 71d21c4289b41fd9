"""The observatory's cost, on a year whose authors and institutions are as varied as real ones."""

from functools import partial

from oca_assets_tests.benchmark.corpora import inputs_of, new_home, written_once
from oca_assets_tests.benchmark.measure import disk_use, report, run_watching_the_disk
from oca_assets_tests.benchmark.slim import write_slim_corpus

YEAR = 2020


def teams_of(work, works):
    return work / f"teams-{works}"


def run_on_teams(work, works, *flags):
    write = partial(write_slim_corpus, with_teams=True)
    corpus = written_once(teams_of(work, works), write, works, [YEAR])
    return run_watching_the_disk(new_home(corpus), *inputs_of(corpus, [YEAR]), *flags)


def observatory(work):
    # In turns, so that a slow spell of the machine does not fall on one side alone.
    turns = [
        [run_on_teams(work, 1_000_000, *f)[0] for f in ((), ("--observatory",))] for _ in range(3)
    ]
    without, run = (min(runs, key=lambda run: run.seconds) for runs in zip(*turns, strict=True))
    report(
        "`--observatory` on a year of 1,000,000",
        f"{run.seconds / without.seconds:.2f} × the time without it, {run.peak_gb:.1f} GB",
        "at most 3 ×",
        f"{without.seconds:.0f} s, {run.seconds:.0f} s; of the processor, "
        f"{without.cpu_seconds:.0f} s, {run.cpu_seconds:.0f} s; in each turn, "
        + ", ".join(f"{on.seconds / off.seconds:.2f} ×" for off, on in turns),
    )


def observatory_year(work):
    run, spilled, on_disk = run_on_teams(work, 10_000_000, "--observatory")
    home = disk_use(teams_of(work, 10_000_000) / "home") / 1e9
    report(
        "`--observatory` on a year of 10,000,000",
        f"{run}, {spilled:.1f} GB of spill",
        "4 GB, at most 10 GB of spill",
        f"{run.cpu_seconds:.0f} s of the processor; a home of {home:.1f} GB, "
        f"which with the spill was at most {on_disk:.1f} GB",
    )
    print(run.output)
