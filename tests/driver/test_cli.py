"""The commands, and the Python API's own behaviour."""

import json
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

import oracle_jp
from oracle_jp import Database, registry
from oracle_jp.cli import COMMANDS
from tests.conftest import ROOT
from tests.helpers import labels_of, make_table, refusal, run_cli

LINE = "id,x\n1,0\n2,1\n3,3\n4,7\n5,15\n6,31\n"
LABELS = "id,cluster_id\n1,1\n2,1\n3,1\n4,2\n5,3\n6,4\n"
# A method that only waits, so that a test can watch it and interrupt it.
WAITING = """
create package waiting authid current_user as procedure run(p_name in varchar2, p_hundredths in number); end waiting;
/
create package body waiting as
  procedure run(p_name in varchar2, p_hundredths in number) is
    l_start number := dbms_utility.get_time;
  begin
    jp_run.begin_run(p_name, 'waiting', 'waiting.run');
    jp_run.stage('waiting');
    while dbms_utility.get_time - l_start < p_hundredths loop
      jp_run.progress(1, 2);
    end loop;
  end run;
end waiting;
/
"""


@pytest.fixture
def line(tmp_path):
    (tmp_path / "line.csv").write_text(LINE)
    return tmp_path / "line.csv"


def test_from_a_file_to_labels_and_back_to_nothing(db_target, line, tmp_path):
    output = tmp_path / "labels.csv"
    for _ in range(2):
        result = run_cli(db_target, "cluster", line, "-k", 2, "--min-shared", 1, "-o", output)
        assert (result.exit_code, output.read_text()) == (0, LABELS)
    assert "Sizes       3, 1, 1, 1\n  Noise       0 rows" in result.stdout
    assert run_cli(db_target, "export", "line").stdout == LABELS
    assert run_cli(db_target, "rerun", "line", "-o", "-").stdout == LABELS
    assert run_cli(db_target, "export", "line", "--what", "links").stdout.startswith(
        "row_key,neighbour_key,shared\n1,2,1"
    )

    run_cli(db_target, "relabel", "line", "--min-shared", 1, "--min-size", 2, "--save-as", "strict")
    shown = run_cli(db_target, "show", "strict", "--log").stdout
    assert "3 rows (50.0%)" in shown
    assert "labels stored" in shown
    runs = json.loads(run_cli(db_target, "runs", "--format", "json").stdout)
    assert [(run["run_name"], run["cluster_count"]) for run in runs] == [("line", 4), ("strict", 1)]
    assert run_cli(db_target, "drop", "line", "strict").exit_code == 0
    assert len(run_cli(db_target, "runs").stdout.splitlines()) == 2


def test_load_then_sql(db_target, line, tmp_path):
    assert "Loaded 6 rows" in run_cli(db_target, "load", line, "--table", "line").stderr
    run_cli(db_target, "sql", "exec jp.run('r', 'line', p_k => 2, p_min_shared => 1)")
    run_cli(db_target, "export", "r", "--view", "segments")
    query = "select * from segments order by id"
    assert run_cli(db_target, "sql", "-", "--format", "csv", stdin=query).stdout == LABELS
    (tmp_path / "script.sql").write_text("select '=a' as text, x from line where id = &1;\n")
    arguments = ["sql", "--file", tmp_path / "script.sql", 4]
    assert run_cli(db_target, *arguments).stdout == "text  x\n----  -\n=a    7\n"
    assert run_cli(db_target, *arguments, "--format", "csv").stdout == "text,x\n'=a,7\n"
    assert json.loads(run_cli(db_target, *arguments, "--format", "json").stdout) == [{"text": "=a", "x": 7}]


def test_each_failure_is_one_line_and_harms_no_file(db_target, line, tmp_path):
    for arguments, message in [
        (["cluster", line, "--id", "id", "-k", "1.5"], "k is 1.5; it must be a whole number"),
        (["cluster", line, "-k", "many"], "k is 'many'; it must be a number"),
        (["cluster", line, "--method", "magic"], "method is 'magic'"),
        (["cluster", line, "-o", line], "exists; choose another name, or pass --force"),
        (["cluster", line, "-o", tmp_path / "no" / "labels.csv"], "its folder does not exist"),
        (["cluster", "absent.csv"], "absent.csv: there is no such file"),
        (["cluster", "absent"], "source 'absent' is not a table or view"),
        (["cluster", "absent", "--sheet", "a"], "sheet is an option for files"),
        (["cluster", "t; drop table x"], "is not a name"),
        (["show", "absent"], "no finished run named 'absent'"),
        (["sql", "select * from absent"], "ORA-00942"),
    ]:
        result = run_cli(db_target, *arguments)
        assert (result.exit_code, result.stdout, result.stderr.count("\n")) == (1, "", 1), result.stderr
        assert message in result.stderr
    assert line.read_text() == LINE


def test_uninstall_asks_first_and_install_brings_it_back(db_target, line):
    run_cli(db_target, "cluster", line, "-k", 2)
    assert run_cli(db_target, "uninstall", stdin="n\n").exit_code == 1
    assert run_cli(db_target, "show", "line").exit_code == 0
    assert "is removed" in run_cli(db_target, "uninstall", "--yes").stderr
    assert "is installed" in run_cli(db_target, "install").stderr
    assert run_cli(db_target, "show", "line").exit_code == 1


def test_the_demo_tells_continents_apart(db, db_target):
    assert "Europe" in run_cli(db_target, "demo").stdout
    cluster_of = dict(db.rows("select row_key, cluster_id from jp_labels"))
    assert cluster_of["Europe/Paris"] == cluster_of["Europe/Rome"]
    assert len({cluster_of[zone] for zone in ("Europe/Paris", "America/Chicago", "Australia/Sydney")}) == 3


def test_every_command_has_help_and_is_in_the_docs(db_target):
    docs = "".join(page.read_text(encoding="utf-8") for page in (ROOT / "docs").glob("*.md"))
    for command in COMMANDS:
        assert run_cli(db_target, command, "--help").exit_code == 0
        assert f"oracle-jp {command}" in docs


def test_help_loads_no_heavy_library():
    code = (
        "import sys; from oracle_jp.cli import cli; cli(['cluster', '--help'], standalone_mode=False);"
        "sys.exit(', '.join({'numpy', 'pyarrow', 'duckdb', 'oracledb', 'sqlalchemy'} & set(sys.modules)) or 0)"
    )
    result = subprocess.run([sys.executable, "-c", code], cwd=ROOT, capture_output=True, text=True)
    assert (result.returncode, result.stderr) == (0, "")


def test_a_data_frame_keeps_its_order_and_the_callers_connection_stays_open(db):
    frame = pd.DataFrame({"name": list("zyxw"), "x": [9.0, 1, 10, 2]}, index=[40, 10, 30, 7])
    with oracle_jp.connect(db.connection) as database:
        assert database.cluster(frame, id="name", k=1).labels().to_pydict() == {
            "name": list("zyxw"),
            "cluster_id": [2, 1, 2, 1],
        }
        assert database.cluster(frame[["x"]], k=1).features()["column_name"].to_pylist() == ["X"]
        assert "takes no option neighbours" in refusal(None, database.cluster, frame, neighbours=1)
        assert "3 dimensions" in refusal(None, database.cluster, np.zeros((2, 2, 2)))
    assert labels_of(db, "data") == [2, 1, 2, 1]


def test_a_replaced_run_never_shows_its_successors_rows(db):
    first = Database(db).cluster([0, 1, 8, 9], k=1)
    Database(db).cluster([0, 8, 1, 9], k=1)
    assert first.cluster_ids().tolist() == [1, 1, 2, 2]
    assert "has been replaced" in refusal(20008, first.neighbours)


def test_one_line_registers_a_method(db, monkeypatch):
    make_table(db, "line", [0, 1, 3, 7])
    method = registry.Method("lists", "Neighbours alone", (registry.K,), procedure="jp.build_neighbours")
    monkeypatch.setattr(registry, "METHODS", (*registry.METHODS, method))
    assert Database(db).cluster("line", method="lists", k=3).neighbours().num_rows == 12
    assert "its own options are k" in refusal(None, Database(db).cluster, "line", method="lists", min_shared=1)


def test_progress_is_reported_and_ctrl_c_cancels_cleanly(db, db_target):
    make_table(db, "line", [0, 1, 3, 7])
    before = Database(db).cluster("line", k=1).cluster_ids().tolist()
    assert run_cli(db_target, "sql", WAITING).exit_code == 0

    def interrupt_at_half(stage, share):
        if (stage, share) == ("waiting", 0.5):
            # As Ctrl-C would. A real SIGINT is ignored when the tests run in the background.
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        Database(db, interrupt_at_half).call("waiting.run", name="line", hundredths=3000)
    assert db.rows("select status, error_code from jp_runs order by run_id") == [("done", None), ("failed", -1013)]
    assert labels_of(db, "line") == before
    assert Database(db).cluster("line", k=2).info["k"] == 2


@pytest.mark.embedded_only
def test_the_python_example_in_the_docs(capsys):
    exec((ROOT / "docs" / "python.md").read_text(encoding="utf-8").split("```")[1].removeprefix("python"), {})
    assert "Clusters    2\n" in capsys.readouterr().out
