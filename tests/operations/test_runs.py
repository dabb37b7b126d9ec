"""The life of a named run: stages, replacement, overlap, clean-up and views."""

import numpy as np
import pytest

from oracle_jp import Database
from oracle_jp.connection import connect
from tests.helpers import labels_of, make_table, refusal

STORED = ["dataset", "feature", "row", "point", "neighbour", "link", "label", "cluster"]
POINTS = np.random.default_rng(5).normal(size=(200, 2))


@pytest.fixture
def database(db):
    make_table(db, "points", POINTS)
    return Database(db)


def stored_rows(db):
    counts = {name: db.value(f"select count(*) from jp_{name}_data") for name in STORED}
    tables = "select count(*) from user_tables where regexp_like(table_name, '^JP_(POINTS|FILE)_')"
    return counts | {"tables": db.value(tables)}


def test_three_stages_give_what_one_run_does(db, database):
    expected = database.cluster("points", "whole", k=10, min_shared=5).cluster_ids().tolist()
    db.call("jp.build_neighbours", "staged", "points", "id", p_k=10)
    assert database.run("staged").neighbours() == database.run("whole").neighbours()
    assert (labels_of(db, "staged"), database.run("staged").links().num_rows) == ([], 0)
    assert "no labels yet" in refusal(20011, database.run("staged").labels)
    db.call("jp.build_links", "staged")
    assert database.run("staged").links() == database.run("whole").links()
    db.call("jp.build_labels", "staged", p_min_shared=5)
    assert labels_of(db, "staged") == expected


def test_a_stored_graph_serves_a_smaller_k_without_the_source(db, database):
    expected = database.cluster("points", "direct", k=6, min_shared=3, min_size=4)
    before = database.cluster("points", "wide", k=12, min_shared=5).cluster_ids().tolist()
    db.execute("drop table points purge")
    neighbours = stored_rows(db)["neighbour"]

    narrow = database.relabel("wide", k=6, min_shared=3, min_size=4, save_as="narrow")
    assert (narrow.labels(), narrow.links()) == (expected.labels(), expected.links())
    assert narrow.neighbours() == expected.neighbours()
    assert (stored_rows(db)["neighbour"], labels_of(db, "wide")) == (neighbours, before)

    database.drop("wide")
    assert database.relabel("narrow", k=12, min_shared=5).cluster_ids().tolist() == before
    assert "stores 12 neighbours a row" in refusal(20001, database.relabel, "narrow", k=13)
    assert "from 0 to 11" in refusal(20001, database.relabel, "narrow", min_shared=12)
    assert labels_of(db, "narrow") == before


def test_nothing_is_left_by_replaced_failed_or_dropped_runs(db, database):
    database.cluster(POINTS, "a", k=5, min_shared=2)
    one_run = stored_rows(db)
    database.cluster(POINTS, "a", k=5, min_shared=2)
    refusal(20001, database.cluster, POINTS, "a", k=500)
    refusal(20001, database.cluster, POINTS, "a", k=0)
    database.rerun("a")
    assert stored_rows(db) == one_run
    assert db.value("select count(*) from jp_work_neighbours") == 0
    database.relabel("a", k=4, save_as="b")
    database.drop("a")
    database.drop("b")
    assert set(stored_rows(db).values()) == {0}
    assert database.runs() == []
    assert "'a'" in refusal(20008, database.drop, "a")
    assert "'a'" in refusal(20008, database.rerun, "a")


def test_rerun_reads_the_present_rows_with_the_given_arguments(db, database):
    database.cluster("points", columns="x2", k=9, metric="minkowski", power=3)
    given = database.relabel("points", k=7, min_shared=2).settings("given")
    db.execute("delete from points where id > 150")
    run = database.rerun("points")
    assert run.settings("given") == given
    assert (run.info["row_count"], run.info["k"], run.settings()["power"]) == (150, 7, 3)


def test_a_failure_is_shown_and_logged_until_the_next_success(db, database):
    database.cluster("points", k=5, min_shared=2)
    refusal(20004, database.cluster, "points", columns="x9")
    done, failed = database.runs()
    assert (done["status"], failed["status"], failed["error_code"]) == ("done", "failed", -20004)
    assert done["parameters"] == "k=5, metric=euclidean, min_shared=2, min_size=1, scale=none"
    stages = [line["stage"] for line in database.run("points").log() if line["kind"] == "stage"]
    assert stages == ["reading", "neighbours", "links", "labels"]
    database.rerun("points")
    assert [run["status"] for run in database.runs()] == ["done"]
    assert "no column 'x9'" in db.value("select message from jp_run_log where kind = 'error'")
    assert db.value("select number_value from jp_run_settings where kind = 'given' and setting_name = 'k'") == 5


@pytest.mark.parametrize("call", ["jp.run('r', 'nowhere')", "jp.build_neighbours(null, 'x')", "jp.build_links('none')"])
def test_a_failed_call_keeps_the_callers_pending_work(db, database, call):
    with pytest.raises(Exception, match="ORA-200"):
        db.execute(f"begin delete from points where id > 10; {call}; end;")
    db.rollback()
    assert db.value("select count(*) from points") == 10


def test_a_name_in_progress_is_refused_until_its_session_ends(db, db_target, database):
    before = database.cluster("points", k=5).cluster_ids().tolist()
    with connect(db_target) as other:
        other.execute(
            """
            declare
              l_k pls_integer;
            begin
              jp_run.begin_run('points', 'jp', 'jp.run');
              l_k := jp_stages.find_neighbours(jp_source.load('points', 'id', 'x1', null, null, null, null), 3);
              jp_run.stage('waiting');
            end;"""
        )
        other.execute(
            "declare l_start number := dbms_utility.get_time; begin"
            " while dbms_utility.get_time - l_start < 51 loop null; end loop; jp_run.progress(1, 4); end;"
        )
        assert db.rows("select stage, progress from jp_runs where status = 'running'") == [("waiting", 0.25)]
        assert "in progress" in refusal(20009, database.cluster, "points", k=4)
        assert "in progress" in refusal(20009, database.drop, "points")
        assert labels_of(db, "points") == before
        database.cluster("points", "another name", k=5)
        database.drop("another name")
    database.cluster("points", k=4)
    assert [run["status"] for run in database.runs()] == ["done"]
    assert stored_rows(db)["neighbour"] == 200 * 4


def test_a_run_that_was_taken_for_dead_cannot_publish(db, database):
    before = database.cluster("points", k=5).cluster_ids().tolist()
    db.call("jp_run.begin_run", "points", "jp", "jp.run")
    db.execute("update jp_run_data set status = 'failed', running_name = null where status = 'running'")
    db.commit()
    assert "for dead" in refusal(20009, db.call, "jp_run.publish")
    assert labels_of(db, "points") == before
    assert database.cluster("points", k=4).info["k"] == 4


def test_a_run_cannot_build_on_one_that_has_just_gone(db, database):
    database.cluster("points", k=5)
    block = """
        declare
          l_run jp_run_data%rowtype := jp_run.published('points');
        begin
          jp.drop_run('points');
          jp_run.begin_run('late', 'jp', 'jp.run');
          jp_run.build_on(l_run);
        end;"""
    assert "has just changed" in refusal(20009, db.execute, block)


def test_a_method_without_a_graph_uses_the_shared_parts(db, database):
    db.execute(
        """
        declare
          l_dataset jp_dataset_data%rowtype;
        begin
          jp_run.begin_run('thirds', 'thirds', 'nothing.run');
          l_dataset := jp_source.load('points', null, null, null, null, 'range', null);
          if jp_scaling.stored(l_dataset.dataset_id)(2).column_name = 'X2'
            and jp_run.text_setting(jp_run.run_id, 'scale') = 'range'
          then
            jp_work.clear('jp_work_groups');
            insert into jp_work_groups (point_id, group_id) select id, mod(id, 3) from points where id <= 100;
            jp_result.store_labels(l_dataset, null);
          end if;
          jp_run.publish;
        end;"""
    )
    assert database.run("thirds").clusters()["row_count"].to_pylist() == [34, 33, 33]
    assert database.run("thirds").info["noise_count"] == 100
    assert "no stored neighbours" in refusal(20011, database.relabel, "thirds")
    assert "have no reference" in str(database.validate("thirds"))


def test_stored_links_can_be_fetched_and_only_work_tables_cleared(db, database):
    run = database.cluster("points", k=5)
    db.call("jp_result.fetch_links", run.info["run_id"])
    assert db.value("select count(*) from jp_work_links") == run.links().num_rows > 0
    assert "not a work table" in refusal(20002, db.call, "jp_work.clear", "points")
    db.call("jp_work.release_all")


def test_a_run_puts_back_the_module_and_takes_a_degree_of_parallelism(db, database):
    expected = database.cluster("points", k=5).labels()
    db.call("jp_install.configure", "parallel", "2")
    db.call("dbms_application_info.set_module", "mine", "busy")
    assert database.rerun("points").labels() == expected
    with db.cursor() as cursor:
        module, action = cursor.var(str), cursor.var(str)
        cursor.callproc("dbms_application_info.read_module", [module, action])
    assert (module.getvalue(), action.getvalue()) == ("mine", "busy")


def test_a_result_view_follows_the_name_and_spares_other_objects(db, database):
    database.cluster({"id": ["a", "b", "c"], "x": [1, 2, 5]}, "text keys", k=1)
    database.cluster("points", k=5).create_view("segments")
    run = database.relabel("points", min_shared=4)
    assert db.rows("select id, cluster_id from segments order by id") == list(enumerate(run.cluster_ids(), 1))
    assert "already a view" in refusal(20002, run.create_view, "segments")
    run.create_view("segments", replace=True)
    assert "belong to the toolkit" in refusal(20002, run.create_view, "jp_labels", replace=True)
    assert "POINTS" in refusal(20091, run.create_view, "points", replace=True)
    assert db.value("select count(*) from points") == 200


def test_a_result_stands_even_if_space_cannot_be_freed(db, database):
    db.execute(f"drop table {db.function('jp_work.shaped_table', str, 'lost', 1, 'x number')} purge")
    run = database.cluster("points", k=5, min_shared=2)
    assert "Space will be freed by a later run" in run.summary()
    assert len(labels_of(db, "points")) == 200
    assert db.function("jp_run.number_setting", float, run.info["run_id"], "absent") is None


def test_a_result_of_several_batches_is_freed_whole(db, database):
    run_id = database.cluster("points", k=5, min_shared=2).info["run_id"]
    many = "from points a cross join points b cross join points c where c.id <= 51"
    db.execute(f"insert into jp_label_data select {run_id}, a.id, 0 {many}")
    db.execute(f"insert into jp_link_data select {run_id}, a.id, b.id, 0 {many}")
    database.drop("points")
    assert set(stored_rows(db).values()) == {0}


def test_a_log_that_cannot_be_written_does_not_block_the_session(db):
    make_table(db, "line", [0, 1, 3, 7])
    db.execute("create unique index one_line on jp_log_data (run_id)")
    refusal(1, db.call, "jp.run", "line", "line", p_k=1, p_min_shared=0)
    db.execute("drop index one_line")
    db.call("jp.run", "line", "line", p_k=1, p_min_shared=0)
    assert db.rows("select status from jp_run_data order by run_id") == [("failed",), ("done",)]
