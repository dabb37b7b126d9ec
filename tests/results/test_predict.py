"""Labels for new rows."""

import numpy as np
import pytest
from sklearn.neighbors import KNeighborsClassifier

from oracle_jp import Database
from tests.helpers import labels_of, make_table, refusal, run_cli

CHAINS = {"k": 2, "min_shared": 0, "min_size": 3}
ROWS = [0, 1, 2, 3, 50, 51, 52, 200]


def predicted(db, rows, name="r"):
    return Database(db).predict(name, rows)["cluster_id"].to_pylist()


def without_graph(db):
    db.execute("update jp_run_data set graph_id = null where current_name = 'r'")


@pytest.mark.parametrize("has_graph", [True, False])
def test_the_rule_by_hand(db, has_graph):
    make_table(db, "t", ROWS)
    run = Database(db).cluster("t", "r", **CHAINS)
    if not has_graph:
        without_graph(db)
    # Row 52 reaches as far as 50, which is 2 away. Row 200 is noise, and so is what lies nearest to it.
    make_table(db, "new_rows", [1.25, 54, 54.5, 25, 199, 3, 3], ids=[7, 6, 5, 4, 3, 2, 1])
    db.call("jp_predict.run", "r", "new_rows")
    assert db.rows("select run_name, row_key, cluster_id, distance from jp_predictions order by row_order desc") == [
        ("r", "7", 1, 0.25),
        ("r", "6", 2, 2),
        ("r", "5", 0, 2.5),
        ("r", "4", 0, 22),
        ("r", "3", 0, 1),
        ("r", "2", 1, 0),
        ("r", "1", 1, 0),
    ]
    assert predicted(db, "t") == labels_of(db, "r") == [1, 1, 1, 1, 2, 2, 2, 0]
    assert Database(db).run("r").info == run.info


@pytest.mark.parametrize("columns", [2, 64])
def test_fresh_draws_join_their_blob_in_the_stored_scaling_and_far_rows_are_noise(db, columns):
    random = np.random.default_rng(columns)
    units = np.geomspace(1, 1e4, columns)

    def draw(count):
        return (random.normal(size=(count, columns)) + 20 * (np.arange(count) % 2)[:, None]) * units

    rows, fresh = draw(400), draw(200)
    labels = Database(db).cluster(rows, "r", k=40, min_shared=0, min_size=10, scale="standard").cluster_ids()
    spreads = rows.std(axis=0)
    expected = KNeighborsClassifier(1).fit(rows / spreads, labels).predict(fresh / spreads)
    found = np.array(predicted(db, np.vstack([fresh, 10 * units, -50 * units])))
    assert found[-2:].tolist() == [0, 0]
    assert all((found[:-2] == expected) | (found[:-2] == 0)) and np.mean(found[:-2] > 0) > 0.9
    assert predicted(db, fresh[:1]) == [found[0]]


def test_no_rows_skipped_rows_and_another_key(db):
    database = Database(db)
    make_table(db, "t", [(10, 0), (10, 1), (10, 2), (0, 10), (1, 10), (2, 10), (3, 10)])
    database.cluster("t", "r", metric="cosine", **CHAINS)
    db.execute('create table fresh ("Code" varchar2(9) primary key, x2 number, x1 number, note varchar2(9))')
    assert predicted(db, "fresh") == []
    db.execute("insert into fresh values ('007', 0, 0, null)")
    assert predicted(db, "fresh") == [0]
    db.execute("insert into fresh values ('1', 15, 100, null)")
    labels = database.predict("r", "fresh").drop_columns("distance")
    assert labels.to_pydict() == {"Code": ["007", "1"], "cluster_id": [0, 2]}


def test_refusals_leave_no_earlier_prediction_behind(db):
    make_table(db, "t", ROWS)
    Database(db).cluster("t", "r", **CHAINS)
    db.call("jp.build_neighbours", "bare", "t", p_k=2)
    db.execute("create view other as select id, x1 as y from t")
    db.execute("create view gappy as select id, nullif(x1, 2) as x1 from t")
    for code, name, source in [
        (20008, "unknown", "t"),
        (20011, "bare", "t"),
        (20002, "r", None),
        (20004, "r", "other"),
        (20006, "r", "gappy"),
    ]:
        db.call("jp_predict.run", "r", "t")
        refusal(code, db.call, "jp_predict.run", name, source)
        assert db.value("select count(*) from jp_predictions") == 0
    assert "takes no option k" in refusal(None, Database(db).predict, "r", "t", k=3)


def test_a_method_supplies_its_own_rule(db):
    make_table(db, "t", ROWS)
    Database(db).cluster("t", "r", **CHAINS)
    db.execute("create package halves as procedure predict(p_run_id in pls_integer, p_queries in varchar2); end;")
    db.execute("""
        create package body halves as
          procedure predict(p_run_id in pls_integer, p_queries in varchar2) is
            l_dataset jp_dataset_data%rowtype := jp_predict.dataset_of(p_run_id);
          begin
            execute immediate 'insert into jp_work_predicted select point_id, 2, null from ' || p_queries
              || ' where x1 > :least' using l_dataset.row_count;
          end;
        end;""")
    db.execute("update jp_run_data set procedure_name = 'halves.run'")
    assert predicted(db, [7, 9]) == [0, 2]


def test_text_and_mixed_rows(db):
    database = Database(db)
    texts = ["red apple pie", "red apple tart", "apple pie tart", "red pie tart", "fast car", "fast bike", "car bike"]
    database.cluster({"words": texts}, "r", text="words", k=3, min_shared=0)
    assert predicted(db, {"words": ["Apple pie", "fast car bike", "unheard of"]}) == [1, 2, 0]
    shops = {"kind": ["007"] * 4 + ["A1"] * 3, "area": [10, 11, 12, 13, 10, 11, 12]}
    database.cluster(shops, "r", **CHAINS)
    assert predicted(db, {"area": [11.5, 11.5, 11.5], "kind": ["A1", "007", "new"]}) == [2, 1, 0]


def test_the_command_takes_a_file_in_any_column_order_with_or_without_the_key(db_target, tmp_path):
    (tmp_path / "r.csv").write_text(
        "x,shop code,zip\n" + "".join(f"{x},s{x},{'007' if x < 9 else 'A1'}\n" for x in ROWS)
    )
    run_cli(db_target, "cluster", tmp_path / "r.csv", "--id", "shop code", "-k", 2, "--min-shared", 0, "--min-size", 3)
    (tmp_path / "new.csv").write_text("zip,x,shop code\n007,1.5,b\n007,900,a\n")
    result = run_cli(db_target, "predict", "r", tmp_path / "new.csv")
    assert result.stdout == "shop code,cluster_id\nb,1\na,0\n" and "1 of them as noise" in result.stderr
    (tmp_path / "new.csv").write_text("x,zip\n51,A1\n")
    run_cli(db_target, "predict", "r", tmp_path / "new.csv", "--distance", "-o", tmp_path / "out.csv")
    assert (tmp_path / "out.csv").read_text() == "row_id,cluster_id,distance\n1,2,0\n"
    assert run_cli(db_target, "predict", "r", tmp_path / "new.csv", "-o", tmp_path / "new.csv").exit_code == 1
