"""Real signals, a real limit on file size and a real dropped connection. `python -m tests.faults` tries far more."""

import resource
import signal
import subprocess
import sys
import threading
from contextlib import contextmanager

import pytest

from oracle_jp import Database
from oracle_jp.connection import connect
from oracle_jp.script import Script
from tests.conftest import ROOT
from tests.evidence.wire import PASSWORD, serve
from tests.faults import tripwire
from tests.faults.scenarios import SCENARIOS, furnish
from tests.faults.trials import drop_line, press_ctrl_c
from tests.helpers import labels_of, make_table, refusal

pytestmark = pytest.mark.embedded_only

# A method that loops without any SQL.
ENDLESS = """
create package looping authid current_user as procedure run(p_name in varchar2); end;
/
create package body looping as
  procedure run(p_name in varchar2) is
  begin
    jp_run.begin_run(p_name, 'looping', 'looping.run');
    jp_run.stage('looping');
    loop null; end loop;
  exception when others then
    jp_run.abandon(sqlcode, sqlerrm);
    raise;
  end run;
end;
/
"""


@contextmanager
def stopped_by_ctrl_c():
    usual = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            yield
    finally:
        signal.signal(signal.SIGINT, usual)


@contextmanager
def command(target, *words, before=None):
    def prepare():
        # A job in the background of a shell ignores SIGINT.
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        if before:
            before()

    # Under a limit on file size, Python would leave half a .pyc file.
    line = [sys.executable, "-B", "-u", "-m", "oracle_jp", "--db", str(target), *words]
    with subprocess.Popen(
        line, cwd=ROOT, text=True, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, preexec_fn=prepare
    ) as process:
        try:
            yield process
        finally:
            process.kill()


@pytest.mark.parametrize(
    "share",
    [
        ["--scenarios", "frame", "load-replace"],
        ["--scenarios", "refresh", "upgrade", "--faults", "kill"],
    ],
    ids=["every fault", "kills"],
)
def test_a_share_of_the_sweep(share):
    sweep = subprocess.run(
        [sys.executable, "-m", "tests.faults", "--points", "1", *share], cwd=ROOT, capture_output=True, text=True
    )
    assert sweep.returncode == 0, sweep.stdout + sweep.stderr


@pytest.mark.parametrize("name", ["relabel", "refresh", "stability"])
def test_a_reader_sees_the_old_labels_or_the_new_at_every_statement(db_target, name):
    # The sweep's few points would seldom fall between two commits that should be one.
    labels, seen = "select run_name, row_key, cluster_id from jp_labels where run_name not like 'jp$%'", set()
    with tripwire.on_statements() as wire, connect(db_target) as db, db.another() as reader:

        def read():
            wire.disarm()
            seen.add(frozenset(reader.rows(labels)))
            wire.arm(0, read)

        furnish(Database(db))
        SCENARIOS[name].prepare(Database(db))
        read()
        SCENARIOS[name].call(Database(db))
        wire.disarm()
    assert len(seen) == 2


@pytest.mark.parametrize(
    "loop",
    [
        "loop null; end loop;",
        "for i in 1 .. 2e9 loop null; end loop;",
        "for i in 1 .. 999 loop for j in 1 .. 999 loop for k in 1 .. 999 loop for n in 1 .. 999 loop null;"
        + " end loop;" * 4,
    ],
    ids=["endless", "long", "nested"],
)
def test_ctrl_c_in_python_stops_a_loop_that_runs_no_sql(db, loop):
    Script(db).run_text(ENDLESS.replace("loop null; end loop;", loop))
    with stopped_by_ctrl_c():
        Database(db, lambda *_: press_ctrl_c()).call("looping.run", name="endless")
    assert db.rows("select status, error_code from jp_run_data") == [("failed", -1013)]


@pytest.mark.parametrize("start", ["", "insert into t "])
def test_ctrl_c_stops_a_long_statement_and_the_session_goes_on(start):
    with connect(":memory:") as db:
        db.execute("create table t as select level as n from dual connect by level <= 100000")
        with stopped_by_ctrl_c():
            threading.Timer(0.5, press_ctrl_c).start()
            query = "select max(mod(a.n * b.n, c.n)) from t a cross join t b cross join t c"
            Script(db).run_text(start + query) if start else Database(db).query(query)
        assert db.value("select count(*) from t") == 100000


def test_a_second_ctrl_c_waits_for_the_call_to_end(db, monkeypatch):
    Script(db).run_text(ENDLESS)
    cancel = db.connection.cancel

    def interrupt(*_):
        monkeypatch.setattr(db.connection, "cancel", interrupt if _ else cancel)
        raise KeyboardInterrupt

    threads = set(threading.enumerate())
    with pytest.raises(KeyboardInterrupt):
        Database(db, interrupt).call("looping.run", name="endless")
    assert db.rows("select status from jp_run_data") == [("failed",)]
    for thread in set(threading.enumerate()) - threads:
        thread.join()


@pytest.mark.parametrize("words", [["rerun", "line"], ["sql", "prompt looping\nexec looping.run('line')"]])
def test_a_command_holds_its_file_until_ctrl_c_and_loses_nothing(db_target, words):
    with connect(db_target) as db:
        make_table(db, "line", [0, 1, 3, 7])
        labels = Database(db).cluster("line", k=1, min_shared=0).cluster_ids().tolist()
        Script(db).run_text(ENDLESS + "update jp_run_data set procedure_name = 'looping.run';")
        db.execute("delete from jp_setting_data where kind = 'given'")
        db.commit()
    with command(db_target, *words) as process:
        assert "looping" in process.stdout.readline()
        assert "in use by another process" in refusal(1102, connect, db_target)
        process.send_signal(signal.SIGINT)
        assert (process.stdout.read().strip(), process.wait()) == ("Interrupted.", 130)
    with connect(db_target) as db:
        assert labels_of(db, "line") == labels
        assert db.rows("select 1 from jp_runs where status = 'running'") == []


@pytest.mark.parametrize("room", [0, 5000, 100_000])
def test_a_disk_too_full_for_a_new_file_gives_one_line_and_spoils_nothing(tmp_path, room):
    path = tmp_path / "new.duckdb"
    with command(path, "runs", before=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))) as process:
        said = [line for line in process.stdout if not line.startswith("Setting up")]
        assert process.wait() == 1
    assert len(said) == 1 and "File too large" in said[0], said
    with connect(path) as db:
        assert db.value("select 1 from dual") == 1


def test_a_dropped_connection_is_one_error_and_closes_quietly(db_target, caplog):
    with (
        serve(db_target) as place,
        tripwire.on_packets(place) as (relay, wire),
        connect(f"jp@{relay}", password=PASSWORD) as session,
    ):
        wire.arm(0, drop_line)
        assert "closed the connection" in refusal(None, Database(session).runs)
    assert [record for record in caplog.records if record.name.startswith("sqlalchemy")] == []


def test_a_function_in_sql_is_run_afresh_and_may_not_write(db):
    Script(db).run_text("""
        create table calls (n number);
        create package f as g varchar2(9); function said return varchar2; function wrote return varchar2; end;
        /
        create package body f as
          function said return varchar2 is begin g := g || ''''; return g; end;
          function wrote return varchar2 is begin insert into calls values (1); return 'x'; end;
        end;
        /
    """)
    assert [db.value("select f.said() from dual") for _ in range(2)] == ["'", "''"]
    refusal(14551, db.value, "select f.wrote() from dual")
    refusal(3001, db.value, "select jp_install.setting('parallel') from dual")


def test_ctrl_c_among_short_statements_is_always_a_keyboard_interrupt():
    with connect(":memory:") as db:
        db.execute("create table t as select level as n from dual connect by level <= 1000")
        for _ in range(20):
            with stopped_by_ctrl_c():
                threading.Timer(0.02, press_ctrl_c).start()
                while True:
                    db.value("select max(a.n * b.n) from t a cross join t b")
            assert db.value("select count(*) from t") == 1000
