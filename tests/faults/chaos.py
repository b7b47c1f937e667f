"""Plays real matches on loopback while every part fails, and then audits each match.

    python -m tests.faults.chaos [--seed N] [--moves N] [--faults N] [--plant FAULT]

The seed fixes the cards, the players' choices, and the kinds, order and lengths of the faults.
Which request a fault meets is up to the machine.
"""

import random
import secrets
import shutil
import sys
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from itertools import cycle, islice
from pathlib import Path
from typing import NamedTuple

import click

from tests.faults.audit import Audit, audit
from tests.faults.crowd import ALL_TABLES, UNATTENDED, Crowd, Finding
from tests.faults.proxy import GO_SILENT
from tests.faults.stage import Stage
from tests.support.servers import Site

PLANS = [*[ALL_TABLES] * 12, [UNATTENDED]]
LONGEST_FAULT_SECONDS = 4
"""Beyond the time-outs of the store and of the clients, and the grace that a job has."""


def lose_writes(stage, crowd):
    stage.lose_the_last_writes()


def drop_keys(stage, crowd):
    """As if a proxy dropped the Idempotency-Key header while replies go missing."""
    crowd.sends_keys = False
    while not crowd.findings:  # a retry is refused, since its move has been made
        stage.fail_commits(GO_SILENT, random.Random(0), 0)
        crowd.play_on(50)
    crowd.sends_keys = True


def lose_workers(stage, crowd):
    for worker in stage.workers:
        worker.kill()
    while not crowd.findings:
        time.sleep(0.1)


PLANTS = {"lose-writes": lose_writes, "drop-keys": drop_keys, "lose-workers": lose_workers}
"""Faults that Deathdeck does not claim to survive, to show that the audit can fail."""


class Report(NamedTuple):
    crowd: Crowd
    faults: Counter
    audit: Audit


def run(stage, seed, moves, faults, plant=None, say=lambda line: None, **crowd_options):
    with Crowd(stage.urls, stage.new_app(), seed=seed, **crowd_options) as crowd:
        done = _do_harm(stage, crowd, seed, moves, faults, say)
        crowd.reach(moves)
        if plant:
            PLANTS[plant](stage, crowd)
    found = audit(crowd)
    found.findings.extend(_crashes([*stage.apis, *stage.workers]))
    return Report(crowd, done, found)


def _do_harm(stage, crowd, seed, moves, faults, say):
    """Each part has its own run of faults, spread over the moves, so that some of them overlap."""
    done, parts = Counter(), stage.faults()
    shares = Counter(islice(cycle(parts), faults))

    def harm(part):
        rng = random.Random(f"{seed}-{part}")
        names = list(islice(cycle(parts[part]), shares[part]))
        rng.shuffle(names)
        for number, name in enumerate(names):
            crowd.reach(moves * (number + rng.random()) / len(names))
            crowd.play_on(1)
            parts[part][name](rng, rng.uniform(0.1, LONGEST_FAULT_SECONDS))
            done[f"{part}: {name.replace('_', ' ')}"] += 1
            say(f"{crowd.moves:>7} moves, {done.total():>3} faults  {part}: {name}")

    with ThreadPoolExecutor(len(parts)) as threads:
        list(threads.map(harm, parts))
    return done


def _crashes(processes):
    """An exception that Deathdeck did not expect. A retry can hide one from the clients."""
    return [
        Finding("crash", line.get("match_id"), f"{line['message']}: {line.get('error')}")
        for process in processes
        for line in process.log_lines()
        if line["level"] == "error" and line.get("logger") == "deathdeck"
    ]


def summary(report):
    crowd, counts = report.crowd, report.crowd.counts
    return {
        "matches": len(crowd.journals),
        "matches followed by stream": sum(j.streamed is not None for j in crowd.journals),
        "players' moves acknowledged": crowd.moves,
        "moves stored, with bots' and clocks'": report.audit.stored_moves,
        "faults": report.faults.total(),
        **{f"  {name}": times for name, times in sorted(report.faults.items())},
        "requests sent again after a 503": counts["503"],
        "requests sent again after no answer": counts["no answer"],
        "retries answered from a receipt": counts["replayed"],
        "longest that a match stood still, in seconds": round(crowd.longest_wait, 1),
        "findings": len(report.audit.findings),
    }


@click.command(help=__doc__.splitlines()[0], context_settings={"show_default": True})
@click.option("--seed", type=int, default=lambda: secrets.randbelow(10**6), show_default="random")
@click.option("--moves", type=click.IntRange(1), default=100_000, help="Players' moves, at least.")
@click.option("--faults", type=click.IntRange(0), default=200)
@click.option("--plant", type=click.Choice(list(PLANTS)), help="A fault that the audit must find.")
def main(seed, moves, faults, plant):
    folder, started = Path(tempfile.mkdtemp(prefix="deathdeck-chaos-")), time.monotonic()
    click.echo(f"Seed {seed}. Logs and data are in {folder}, and stay there if the run fails.")
    with Site(folder) as site, Stage(site) as stage:
        report = run(stage, seed, moves, faults, plant, click.echo, plans=PLANS, deals=3, pause=0)
    for finding in report.audit.findings[:50]:
        click.echo(f"{finding.kind}: match {finding.match_id}: {finding.detail}")
    figures = {"seed": seed, "seconds": round(time.monotonic() - started), **summary(report)}
    for name, figure in figures.items():
        click.echo(f"{name:<46}{figure:>9}")
    if report.audit.findings:
        sys.exit(1)
    shutil.rmtree(folder)


if __name__ == "__main__":
    main()
