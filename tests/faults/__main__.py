"""Strikes each scenario with each fault at seeded points, and prints how many were survived."""

import argparse
import logging
import random
import sys
import tempfile
from collections import Counter
from pathlib import Path

import oracle_jp
from tests.faults import races
from tests.faults.scenarios import SCENARIOS, furnish
from tests.faults.trials import FAULTS, Trials

EVERY_FAULT = (*FAULTS, *races.RIVALS)


def points(steps, count, seed):
    """One step from each of `count` equal stretches of the call, so that every stage is struck."""
    draw, count = random.Random(seed), min(count, steps)
    return [draw.randrange(steps * part // count, steps * (part + 1) // count) for part in range(count)]


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.faults", description=__doc__)
    parser.add_argument("--scenarios", nargs="+", choices=SCENARIOS, default=list(SCENARIOS), metavar="NAME")
    parser.add_argument("--faults", nargs="+", choices=EVERY_FAULT, default=EVERY_FAULT)
    parser.add_argument("--points", type=int, default=2, help="points for each scenario and fault")
    parser.add_argument("--seed", type=int, default=0)
    given = parser.parse_args()
    logging.getLogger("seerdb").setLevel(logging.ERROR)
    tried, survived = Counter(), Counter()
    with tempfile.TemporaryDirectory() as folder:
        furnished = Path(folder) / "furnished.duckdb"
        with oracle_jp.connect(furnished) as database:
            furnish(database)
        for name in given.scenarios:
            trials = Trials(name, furnished, tempfile.mkdtemp(dir=folder))
            print(f"{name}: {trials.statements} statements", flush=True)
            for fault in given.faults:
                is_race = fault in races.RIVALS
                if is_race and name not in races.RACED:
                    continue
                steps = trials.steps(fault)
                for step in points(steps, given.points, f"{given.seed} {name} {fault}"):
                    problem = races.problem(trials, fault, step) if is_race else trials.problem(fault, step)
                    tried[trials.scenario.kind, fault] += 1
                    survived[trials.scenario.kind, fault] += problem is None
                    if problem:
                        print(f"FAILED {name}, {fault} at step {step} of {steps}\n{problem}", flush=True)
    for (kind, fault), count in tried.items():
        print(f"{kind:14}{fault:14}{survived[kind, fault]} of {count}")
    print(f"Survived {survived.total()} of {tried.total()}")
    return survived.total() < tried.total()


sys.exit(main())
