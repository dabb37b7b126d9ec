"""Seeded bad input. ORACLE_JP_FUZZ=N makes every campaign N times as long."""

import os
import random
import re
import signal
import traceback
from contextlib import contextmanager

import pytest

from oracle_jp import JpError

SCALE = int(os.environ.get("ORACLE_JP_FUZZ", "1"))
_PATIENCE_SECONDS = 20


def draws(count):
    """A generator of random numbers for each case, so that a case does not depend on those before it."""
    return (random.Random(seed) for seed in range(count * SCALE))


def mutated(draw, pieces, spare):
    """`pieces` with a few of them dropped, repeated, swapped or replaced from `spare`."""
    pieces = list(pieces)
    for _ in range(draw.choice([1, 1, 1, 2, 3, 6])):
        here, there = (draw.randrange(len(pieces) + 1) for _ in range(2))
        width = draw.choice([0, 1, 1, 1, 3])
        pieces[here : here + width] = draw.choice(
            [[], [draw.choice(spare)], pieces[there : there + draw.randint(1, 4)]]
        )
    return pieces


class Stalled(BaseException):
    pass


@contextmanager
def patience():
    """Ends an endless computation. It counts processor time, so a busy machine cannot set it off."""

    def stall(*_):
        raise Stalled

    former = signal.signal(signal.SIGPROF, stall)
    signal.setitimer(signal.ITIMER_PROF, _PATIENCE_SECONDS)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
        signal.signal(signal.SIGPROF, former)


def try_all(inputs, attempt, check_refusal=lambda given, error: None):
    """Each input must work or get a JpError of one line. Fails with the shortest input for each other outcome."""
    faults, worked, refused = {}, 0, 0
    for given in inputs:
        try:
            with patience():
                try:
                    attempt(given)
                    worked += 1
                except JpError as error:
                    refused += 1
                    assert len(str(error).splitlines()) == 1, error
                    assert len(str(error)) < 3000, str(error)[:80]
                    assert "ORA-00600" not in str(error), error
                    check_refusal(given, error)
        except KeyboardInterrupt:
            raise
        except BaseException as error:
            frames = traceback.extract_tb(error.__traceback__)
            frame = ([frame for frame in frames if "oracle_jp" in frame.filename] or frames)[-1]
            place = f"{type(error).__name__} at {os.path.basename(frame.filename)}:{frame.lineno}"
            kind = place, "".join(filter(str.isalpha, str(error)[:90])) if type(error) is AssertionError else ""
            shown = f"{given!r:.400}\n    {place}: {str(error)!r:.300}"
            if kind not in faults:
                print(shown, flush=True)
            faults[kind] = min(faults.get(kind, shown), shown, key=len)
    print(f"{worked:,} worked, {refused:,} refused")
    if faults:
        pytest.fail("\n".join(faults.values()), pytrace=False)
    return worked, refused


def sample(cases, count):
    """`count` of the cases, or at any larger scale all of them."""
    cases = list(cases)
    random.Random(0).shuffle(cases)
    return cases if SCALE > 1 else cases[:count]


def names_the_cause(given, error):
    """A refusal is the toolkit's own, and not a statement that failed. ORA-29275 is for broken Unicode."""
    if re.search(r"ORA-(?!20\d\d\d|29275)\d{5}", str(error)):
        raise AssertionError(str(error))
