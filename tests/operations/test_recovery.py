"""What a session leaves when it ends in the middle of a call, and how the next call clears it away."""

import pytest

from oracle_jp import Database, install
from oracle_jp.connection import connect
from tests.faults import inspection
from tests.faults.scenarios import GRAPH, POINTS, SOURCES
from tests.helpers import refusal

HALF_A_RUN = """
    declare
      l_k pls_integer;
    begin
      jp_run.begin_run('points', 'jp', 'jp.run');
      l_k := jp_stages.find_neighbours(jp_source.load('points', 'id', null, null, null, null, null), 3);
    end;"""
RUNS = "select status, error_code, error_message from jp_runs order by run_id"


@pytest.fixture
def database(db):
    database = Database(db)
    database.load(POINTS, "points")
    return database


def make_scratch_table(session, name):
    session.call("jp_scratch.create_table", name, f"create table {name} (id number)")
    session.execute(f"insert into {name} values (7)")
    session.commit()


def test_a_killed_run_shows_as_failed_at_once_and_is_freed_before_the_next_needs_space(db, db_target, database):
    database.cluster("points", **GRAPH)
    space = inspection.space(db)
    with connect(db_target) as other:
        other.execute(HALF_A_RUN)
        assert inspection.running(db) == [("points", "neighbours")]
    shown = db.rows(RUNS)
    assert [row[:2] for row in shown] == [("done", None), ("failed", -28)]
    db.call("jp_run.begin_run", "next", "jp", "jp.run")
    assert (inspection.space(db), db.rows(RUNS)[:2]) == (space, shown)


def test_scratch_lasts_as_long_as_its_session(db, db_target, database):
    space = inspection.space(db)
    with connect(db_target) as other:
        make_scratch_table(other, "JP_FILE_A")
        other.call("jp.run", other.function("jp_scratch.run_name", str, "trial"), "points", p_k=3, p_min_shared=1)
        db.call("jp_recovery.recover")
        assert (db.value("select id from jp_file_a"), len(database.runs())) == (7, 1)
    db.call("jp_recovery.recover")
    assert (inspection.space(db), database.runs()) == (space, [])


@pytest.mark.parametrize(("was_dropped", "rows"), [(True, 1), (False, 60)])
def test_a_load_that_was_cut_off_is_finished_only_if_the_old_table_has_gone(db, db_target, database, was_dropped, rows):
    with connect(db_target) as other:
        make_scratch_table(other, "JP_LOAD_A")
        other.execute("update jp_scratch_data set final_name = 'POINTS'")
        other.execute("drop table points purge" if was_dropped else "commit")
    db.call("jp_recovery.recover")
    assert db.value("select count(*) from points") == rows
    assert not [line for line in inspection.space(db) if "JP_LOAD" in line]
    assert not db.value("select count(*) from jp_install_data where entry_name = 'POINTS'")


def test_the_upgrade_drops_only_the_copies_of_files_that_nothing_uses(db, database):
    database.cluster(POINTS, "kept", **GRAPH)
    make_scratch_table(db, "JP_FILE_IN_USE")
    db.execute("create table jp_file_mine (id number)")
    space = inspection.space(db)
    db.call("jp_install.create_object", "create table jp_file_left (id number)")
    db.execute((install.SQL_FOLDER.parent / "migrations" / "016_scratch.sql").read_text().split("\n/\n")[1])
    assert inspection.space(db) == space


def test_stability_shows_both_of_its_runs_or_neither(db, db_target):
    database = Database(db)
    database.load(SOURCES["intervals"], "intervals")
    database.stability("intervals", "s")
    before = inspection.results(db)
    db.execute("update intervals set x_min = id / 100, x_max = id")
    assert "span at most 1" in refusal(20006, database.stability, "intervals", "s", scale="none")
    assert db.rows("select run_name from jp_runs where status = 'failed'") == [("s_upper",)]
    with connect(db_target) as other:
        other.call("jp_run.begin_run", "s_upper", "afc", "jp_afc.run")
        assert "in progress" in refusal(20009, database.stability, "intervals", "s")
    assert inspection.results(db) == before
    assert {run["run_name"] for run in database.runs()} == {"s_lower", "s_upper"}


def test_two_steps_cannot_create_one_name_unless_it_is_dropped_between(db):
    db.call("jp_install.step", "t.1", "create table jp_a (n number)")
    assert "step t.1" in refusal(20091, db.call, "jp_install.step", "t.2", "create table JP_A (m number)")
    db.call("jp_install.step", "t.3", "drop table jp_a")
    db.call("jp_install.step", "t.2", "create table JP_A (m number)")
    assert db.rows("select m from jp_a") == []
