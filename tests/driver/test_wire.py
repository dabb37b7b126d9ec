"""The driver's Oracle path: SQLAlchemy and the real oracledb client, over TCP, to the embedded runner."""

import datetime
import shutil

import numpy as np
import pyarrow as pa
import pytest
from click.testing import CliRunner

import oracle_jp
from oracle_jp.cli import cli
from oracle_jp.connection import connect
from tests.evidence.wire import PASSWORD, serve

pytestmark = pytest.mark.embedded_only


@pytest.fixture(scope="module")
def served(template_database, tmp_path_factory):
    path = shutil.copy(template_database, tmp_path_factory.mktemp("wire") / "served.duckdb")
    with serve(path) as place:
        yield f"jp@{place}"


@pytest.fixture
def database(served):
    with oracle_jp.connect(served, password=PASSWORD) as database:
        assert type(database.session.connection).__module__.startswith("oracledb")
        yield database


def command(target, *words, password=PASSWORD):
    return CliRunner().invoke(cli, [*words, "--db", target], env={"ORACLE_JP_PASSWORD": password})


def test_install_load_cluster_export_and_uninstall(tmp_path):
    (tmp_path / "line.csv").write_text("name,x\na,0\nb,1\nc,3\nd,7\né,15\nf,31.5\n", encoding="utf-8")
    with serve(tmp_path / "empty.duckdb") as place:

        def succeeds(*words):
            result = command(f"jp@{place}", *words)
            assert result.exit_code == 0, result.output or result.exception
            return result.stdout

        assert "run `oracle-jp install`" in command(f"jp@{place}", "runs").stderr
        assert "not installed" in command(f"jp@{place}", "doctor").stdout
        succeeds("install")
        succeeds("load", str(tmp_path / "line.csv"), "--table", "line")
        succeeds("cluster", "line", "--id", "name", "-k", "2", "--min-shared", "1", "--min-size", "1")
        labels = succeeds("export", "line", "-o", "-").lower().split()
        assert labels == ["name,cluster_id", "a,1", "b,1", "c,1", "d,2", "f,4", "é,3"]
        succeeds("validate", "line")
        assert "line" in succeeds("runs")
        succeeds("show", "line")
        succeeds("schedule", "create", "line")
        succeeds("schedule", "run", "line")
        assert "SUCCEEDED" in succeeds("schedule", "history")
        assert succeeds("sql", "exec dbms_output.put_line('heard')") == "heard\n"
        succeeds("uninstall", "--yes")
        assert succeeds("sql", "select object_name from user_objects", "--format", "csv") == "object_name\nLINE\n"


def test_values_cross_the_wire_unchanged(database):
    values = {
        "n": [1, -(2**53) - 1, None],
        "x": [0.1 + 0.2, 5e-324, None],
        "t": ["it's", "日本 & :1", None],
        "d": [datetime.datetime(2024, 2, 29, 1, 2, 3, 456789), datetime.datetime(1999, 1, 1), None],
    }
    database.load(pa.table({"id": [1, 2, 3], **values}), "kinds")
    assert database.query("select n, x, t, d from kinds order by id").to_pydict() == values


def test_both_paths_give_the_same_labels(database, db_target):
    points = np.random.default_rng(7).normal(size=(400, 3))
    labels = "select row_key, cluster_id from jp_labels where run_name = 'same' order by row_order"
    with oracle_jp.connect(db_target) as direct:
        for each in (database, direct):
            each.cluster(points, "same", k=8, min_shared=4, min_size=1)
        assert database.query(labels).to_pydict() == direct.query(labels).to_pydict()
        assert len(set(direct.query(labels)["cluster_id"].to_pylist())) > 5


@pytest.mark.parametrize(
    ("options", "code", "words"),
    [({"k": 1.5}, 20001, "k is 1.5"), ({"columns": "nothing"}, 20004, "nothing"), ({"k": 1}, 20006, "NaN")],
)
def test_an_error_keeps_its_code_and_is_one_line(database, options, code, words):
    database.load(pa.table({"id": [1, 2, 3], "x": [1.0, 2.0, 3.0]}), "bad", replace=True)
    database.session.execute("update bad set x = binary_double_nan where id = 2")
    with pytest.raises(oracle_jp.JpError) as caught:
        database.cluster("bad", **options)
    assert caught.value.code == code and words in str(caught.value)
    assert "\n" not in str(caught.value) and "ORA-06512" not in str(caught.value)


def test_a_wrong_password_and_a_compile_error_each_end_in_one_line(served):
    refused = command(served, "runs", password="not-this-one")
    assert refused.exit_code == 1 and "ORA-01017" in refused.stderr and "not-this-one" not in refused.output
    broken = command(served, "sql", "create package p as n nowhere.n%type; end;")
    assert broken.exit_code == 1 and "does not compile" in broken.stderr
    assert len((refused.stderr + broken.stderr).splitlines()) == 2


@pytest.mark.parametrize(
    ("entry", "value", "words"), [("number", "0.0.1", "0.0.1"), ("state", "installing", "unfinished")]
)
def test_oracle_is_never_upgraded_unasked(db_target, entry, value, words):
    with connect(db_target) as session:
        session.execute("update jp_install_data set entry_value = :1 where entry_name = :2", [value, entry])
        session.commit()
    with serve(db_target) as place:
        assert words in command(f"jp@{place}", "runs").stderr
