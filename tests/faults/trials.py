"""Strikes one call with one fault, in a process of its own, and checks what is left."""

import multiprocessing
import os
import resource
import shutil
import signal
import sys
import time
import traceback
from collections import Counter
from contextlib import contextmanager
from pathlib import Path

import duckdb

import oracle_jp
from oracle_jp import Database, JpError, install
from oracle_jp.connection import connect
from oracle_jp.embedded.session import Database as OpenFile
from tests import stored
from tests.evidence.wire import PASSWORD, serve
from tests.faults import inspection, tripwire
from tests.faults.scenarios import GRAPH, POINTS, SCENARIOS

FAULTS = ("kill", "error", "full disk", "ctrl-c", "dropped line")
PATIENCE = 300


def in_child(work, *arguments):
    """Its exit code, and its traceback if it failed. A fork starts with everything imported and parsed."""
    context = multiprocessing.get_context("fork")
    reports = context.SimpleQueue()

    def reporting():
        signal.alarm(PATIENCE)
        signal.signal(signal.SIGINT, signal.default_int_handler)
        try:
            work(*arguments)
        except BaseException:
            reports.put(traceback.format_exc()[-6000:])

    child = context.Process(target=reporting)
    child.start()
    child.join()
    return child.exitcode, None if reports.empty() else reports.get()


def raise_error():
    raise duckdb.IOException("injected")


def drop_line():
    raise ConnectionResetError


def press_ctrl_c():
    os.kill(os.getpid(), signal.SIGINT)
    # On a worker thread, this gives the main one time to hear of it.
    time.sleep(0.02)


def limit_files_to(size):
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, resource.getrlimit(resource.RLIMIT_FSIZE)[1]))


def another_call(database):
    database.cluster(POINTS, "another", **GRAPH)
    database.drop("another")


class Trials:
    """One scenario: its starting file, and the outcome of the call when nothing goes wrong."""

    def __init__(self, name, furnished, folder):
        self.scenario = SCENARIOS[name]
        self.start, self.path = Path(folder) / "start.duckdb", Path(folder) / "struck.duckdb"
        self.before = None
        if name == "upgrade":
            stored.unpacked(stored.RELEASES[0], folder).rename(self.start)
        elif name == "install":
            connect(self.start).close()
        else:
            with oracle_jp.connect(shutil.copy(furnished, self.start)) as database:
                self.scenario.prepare(database)
                self.before = inspection.results(database.session)
        with self.wired("error") as (database, wire):
            self.scenario.call(database)
            self.statements = wire.steps
            self.after = inspection.results(database.session)
            another_call(database)
            self.space = inspection.space(database.session)
        assert self.before != self.after

    def steps(self, fault):
        if fault != "dropped line":
            return self.statements
        with self.wired(fault) as (database, wire):
            self.scenario.call(database)
            return wire.steps

    @contextmanager
    def wired(self, fault):
        """A fresh copy of the starting file, and a tripwire that counts from 0."""
        Path(f"{self.path}.wal").unlink(missing_ok=True)
        shutil.copy(self.start, self.path)
        if fault != "dropped line":
            with tripwire.on_statements() as wire, Database(connect(self.path)) as database:
                wire.arm(None, None)
                yield database, wire
            return
        with (
            serve(self.path) as place,
            tripwire.on_packets(place) as (relay, wire),
            Database(connect(f"jp@{relay}", password=PASSWORD)) as database,
        ):
            wire.arm(None, None)
            yield database, wire
        # As on Oracle, the server finishes the call before it notices that nobody is listening.
        while self.path.resolve() in OpenFile._open:
            time.sleep(0.01)

    def problem(self, fault, step):
        """What went wrong after `fault` at `step`, or None."""
        code, report = in_child(self._strike, fault, step)
        if fault == "kill" and not report:
            if code != -signal.SIGKILL:
                return f"the process ended with {code} before it could be killed"
            code, report = in_child(self._check_reopened, False)
        return report or (f"the process ended with {code}" if code else None)

    def _strike(self, fault, step):
        action = {
            "kill": lambda: os.kill(os.getpid(), signal.SIGKILL),
            "error": raise_error,
            "full disk": lambda: self._fill_disk(step),
            "ctrl-c": press_ctrl_c,
            "dropped line": drop_line,
        }[fault]
        with self.wired(fault) as (database, wire):
            wire.arm(step, action)
            try:
                self.scenario.call(database)
                has_succeeded = True
            except (KeyboardInterrupt, JpError) as error:
                assert isinstance(error, KeyboardInterrupt) == (fault == "ctrl-c"), error
                assert "\n" not in str(error)
                has_succeeded = False
            finally:
                wire.disarm()
                limit_files_to(resource.getrlimit(resource.RLIMIT_FSIZE)[1])
            assert wire.has_tripped, "the call ended before the fault"
            assert not (has_succeeded and fault == "ctrl-c"), "Ctrl-C was ignored"
            if fault != "dropped line":
                self._check_results(database, has_succeeded)
                # A scratch table that a session failed to release stays until that session ends.
                if not database.session.value("select count(*) from jp_scratch_data"):
                    return self._check_space(database)
        self._check_reopened(has_succeeded)

    def _fill_disk(self, step):
        """Leaves room for only a part of the next write to DuckDB's log."""
        sys.dont_write_bytecode = True  # Python would leave half a .pyc file.
        log = Path(f"{self.path}.wal")
        limit_files_to((log.stat().st_size if log.exists() else 0) + step % 100)

    def _check_reopened(self, has_succeeded):
        with oracle_jp.connect(self.path) as database:
            self._check_results(database, has_succeeded)
            self._check_space(database)

    def _check_results(self, database, has_succeeded):
        session = database.session
        install.ensure_installed(session)
        if self.before is not None:
            assert not inspection.running(session), "a run is still shown as running"
        # No database drops one table and renames another in one step. The next call does the second half.
        if session.value("select count(final_name) from jp_scratch_data"):
            another_call(database)
        found = inspection.results(session)
        if found == self.before and not has_succeeded:
            self.scenario.call(database)
            found = inspection.results(session)
        else:
            another_call(database)
        assert found == self.after, (
            f"not whole: {[query for query in self.after if found.get(query) != self.after[query]]}"
        )

    def _check_space(self, database):
        found, expected = Counter(inspection.space(database.session)), Counter(self.space)
        assert found == expected, f"space: found {list(found - expected)}, expected {list(expected - found)}"
