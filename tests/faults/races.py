"""Lets a second session act in the middle of a call. The outcome must be that of one acting after the other."""

from contextlib import suppress
from functools import cache

from oracle_jp import JpError
from tests.faults import inspection
from tests.faults.trials import another_call, in_child

RIVALS = {
    "same name": "jp.run('result', 'points', p_k => 5, p_min_shared => 1);",
    "other name": "jp.run('other', 'points', p_k => 5, p_min_shared => 1);",
    "drop": "jp.drop_run('result');",
    "refresh": "jp_refresh.run('result');",
    "new rows": """
        update points set x = 2 * x where id < 10;
        delete from points where id between 20 and 25;
        update people set age = null, city = 'new', remark = 'other words' where id < 10;
        delete from people where id between 20 and 25;
        insert into baskets select id + 100, item || 's' from baskets where id < 10;
        commit;""",
}
RACED = ("jp", "frame", "mixed", "text", "rock", "relabel", "save-as", "explain", "scan", "drop", "refresh", "refit")
# No such run, a run in progress, and the embedded database's answer where Oracle would wait for a lock.
REFUSALS = (20008, 20009, 8177)


def is_done(call, *arguments):
    try:
        call(*arguments)
    except JpError as error:
        assert error.code in REFUSALS, error
        return False
    return True


def outcome(database):
    assert not inspection.running(database.session), "a run is still shown as running"
    results = inspection.results(database.session)
    another_call(database)
    return results, inspection.space(database.session)


def problem(trials, rival, step):
    """What went wrong when `rival` acted at `step`, or None."""
    code, report = in_child(_race, trials, rival, step, _serial_outcomes(trials, rival))
    return report or (f"the process ended with {code}" if code else None)


@cache
def _serial_outcomes(trials, rival):
    """The possible outcomes for each set of calls that are not refused."""
    outcomes = {}
    for order in (["call"], ["rival"], ["call", "rival"], ["rival", "call"]):
        with trials.wired(rival) as (database, _), suppress(JpError):
            for who in order:
                if who == "call":
                    trials.scenario.call(database)
                else:
                    database.session.execute(f"begin {RIVALS[rival]} end;")
            outcomes.setdefault(frozenset(order), []).append(outcome(database))
    return outcomes


def _race(trials, rival, step, serial_outcomes):
    done = set()
    with trials.wired(rival) as (database, wire), database.session.another() as other:

        def act():
            # A second thread would wait for the end of a CREATE or DROP.
            if database.session.connection._session.database.definition_lock._is_owned():
                wire.arm(0, act)
            elif is_done(other.execute, f"begin {RIVALS[rival]} end;"):
                done.add("rival")

        wire.arm(step, act)
        if is_done(trials.scenario.call, database):
            done.add("call")
        wire.disarm()
        assert done, "both were refused"
        assert len(done) == 2 or rival not in ("other name", "new rows"), f"only the {done.pop()} went through"
        found, allowed = outcome(database), serial_outcomes.get(frozenset(done), [])
        # A call may be told that its result is gone after it has been made, when the driver comes to read it.
        allowed = allowed + serial_outcomes.get(frozenset(done | {"call"}), [])
        assert found[0] in [results for results, _ in allowed], f"no order of {done} gives these results"
        assert found in allowed, f"space: {[set(found[1]) ^ set(space) for _, space in allowed]}"
