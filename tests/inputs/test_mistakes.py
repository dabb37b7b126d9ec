"""Every command, option and argument, given what a user might give by mistake."""

import os
import shlex
import subprocess
import sys
from pathlib import Path

import click
import numpy as np
import pandas as pd
import pytest

from oracle_jp import Database, JpError, connect, registry
from oracle_jp.cli import COMMANDS, cli
from tests.conftest import ROOT
from tests.helpers import make_table, run_cli
from tests.inputs.fuzzing import names_the_cause, sample, try_all

ROWS = np.random.default_rng(0).normal(size=(24, 2)) + np.repeat([[0, 0], [9, 9]], 12, axis=0)
NUMBERS = ["", "-1", "0", "0.5", "1e-90", "3000000000", "9" * 30, "9" * 400, "nan"]
TEXTS = ["", "x'\";&\r\n=é", "é" * 200, "y" * 40_000, "\udcff", ".", "~nobody-here/x.csv"]
OBJECTS = [None, -1, 2.5, 10**400, float("nan"), True, "", "\0", b"x", [], [None], {"a": 1}, object()]
SOUND = {
    "cluster": ["f.csv", "-k", "3"],
    "configure": ["parallel", "2"],
    "cut": ["tree", "--clusters", "2", "--save-as", "other"],
    "drop": ["absent"],
    "load": ["f.csv", "--table", "loaded", "--replace"],
    "predict": ["r", "f.csv"],
    "refresh": ["r", "t"],
    "relabel": ["r", "--save-as", "other"],
    "scan": ["t", "-k", "3"],
    "score": ["r", "--classes", "x1"],
    "sql": ["--file", "s.sql"],
    "stability": ["t", "--lower", "x1", "--upper", "x1"],
    **{name: [] for name in ("demo", "runs", "install", "schedule list")},
}


@pytest.fixture(scope="module")
def target(new_database):
    with new_database() as target, connect(target) as database:
        make_table(database.session, "t", ROWS)
        database.cluster("t", "r", id="id", k=5)
        database.cluster("t", "tree", id="id", method="hierarchical", clusters=2)
        yield target


@pytest.fixture
def database(target):
    pd.DataFrame(ROWS, columns=["x1", "x2"]).to_csv("f.csv", index_label="id")
    Path("s.sql").write_text("prompt done\n")
    with connect(target) as database:
        yield database
        assert {run["status"] for run in database.runs()} <= {"done", "failed"}


def command_lines():
    commands = {name: cli.get_command(None, name) for name in COMMANDS if name not in ("uninstall", "doctor")}
    commands |= {f"schedule {name}": command for name, command in commands.pop("schedule").commands.items()}
    of_methods = {option.name for method in registry.METHODS for option in method.options}
    seen = set()
    for name, command in commands.items():
        sound = SOUND.get(name, ["r"])
        yield name.split()
        for place, parameter in enumerate(command.params):
            if getattr(parameter, "is_flag", False) or parameter.name in ("db", "wallet"):
                continue
            # Commands share the code of the options that they describe alike.
            described = parameter.name, getattr(parameter, "help", None) or name
            if described in seen or (name == "cluster" and parameter.name in of_methods):
                continue
            seen.add(described)
            values = ["x"] if isinstance(parameter.type, click.Choice) else TEXTS
            for value in NUMBERS if parameter.metavar == "N" else values:
                if isinstance(parameter, click.Argument):
                    yield [*name.split(), *sound[:place], value, *sound[place + 1 :]]
                else:
                    yield [*name.split(), *sound, f"{parameter.opts[-1]}={value}"]


def test_each_argument_and_option_of_each_command(database, target):
    def attempt(words):
        result = run_cli(target, *words)
        assert result.exit_code in (0, 1, 2)
        if result.exit_code:
            assert result.stderr.splitlines()[-1].startswith("Error: "), result.stderr[-200:]
            raise JpError(result.stderr.splitlines()[-1][: None if result.exit_code == 1 else 200])

    def check(words, error):
        assert words[0] == "sql" or not names_the_cause(words, error)

    assert all(try_all(sample(command_lines(), 50), attempt, check))


def test_each_option_of_each_method(database):
    def attempt(given):
        method, option, value = given
        database.cluster("t", "other", id="id", method=method, **{option: value})

    cases = [
        (method.name, option.name, value)
        for method in registry.METHODS
        for option in method.options
        for value in ([*NUMBERS[1:7], "1"] if option.kind == "number" else TEXTS)
    ]
    assert all(try_all(sample(cases, 40), attempt, names_the_cause))


CALLS = {
    Database.cluster: {"source": "f.csv", "name": "other", "method": "jp", "k": 3, "id": "id", "columns": "x1"}
    | dict.fromkeys(["exclude", "metric", "item", "missing", "categories", "weights", "max_distance", "sheet"]),
    Database.relabel: {"name": "r", "k": 3, "mode": None, "save_as": "other"},
    Database.cut: {"name": "tree", "height": 1, "save_as": "other"},
    Database.scan: {"source": "t", "name": None, "id": "id", "k": 3, "min_shared": 1},
    Database.stability: {"source": "f.csv", "name": None, "lower": "x1", "upper": "x1"},
    Database.rerun: {"name": "r"},
    Database.refresh: {"name": "r", "source": None, "refit": False},
    Database.predict: {"name": "r", "source": "t", "id": "id"},
    Database.load: {"source": "f.csv", "table": "loaded", "id": None, "replace": True},
    Database.run: {"name": "r"},
    Database.drop: {"name": "absent"},
    Database.validate: {"name": "r", "sample": None},
    "score": {"sample": None, "seed": None},
    "score_against": {"classes": "x1", "noise": None, "source": None, "id": None},
    "compare": {"other": "tree"},
    "significance": {"trials": 1},
    "explain": {"clusters": None},
    "outlier_scores": {"k": None, "top": None},
    "export": {"path": "labels.csv", "what": "labels"},
    "create_view": {"view": "v"},
    "plot": {"path": "p.svg", "points": None, "layout": None},
}


def test_each_argument_of_the_python_api(database):
    def attempt(given):
        call, changed = given
        arguments = CALLS[call] | changed
        getattr(database.run("r"), call)(**arguments) if isinstance(call, str) else call(database, **arguments)

    cases = [(call, {name: value}) for call, arguments in CALLS.items() for name in arguments for value in OBJECTS]
    cases = [case for case in cases if case[1].get("trials", 1) is not None]
    assert all(try_all(sample(cases, 60), attempt, names_the_cause))


def test_a_frames_columns_may_name_columns(database):
    frame = pd.DataFrame(np.hstack([ROWS, ROWS]), columns=list("abcd"))
    run = database.cluster(frame, "other", k=3, exclude=frame.columns[:2], categories=frame.columns[2:])
    assert run.features()["column_name"].to_pylist() == ["C", "D"]


def test_odd_tables_in_memory(database):
    columns = [
        *([1, "a", 2.5], [None] * 3, [10**30, 1, 2], [1j, 2j, 3j], [b"\xff", b"a", b"b"], ["\udcff", "a", "b"]),
        *([[1], [1, 2], []], [{"a": 1}] * 3, [np.inf, 1, 2], [1e308, -1e308, 0], [1, 2], "abc", 5, ["\0", "a\0", " "]),
        *(np.array([1, 2, 10**6], "datetime64[Y]"), np.array([1, 2, 3], "timedelta64[s]"), np.ones(3, "float16")),
        ["x" * 5000, "y" * 40_000, "z"],
    ]
    sources = [{"id": [1, 2, 3], "x": column} for column in columns] + [{"id": key, "x": [1, 2, 9]} for key in columns]
    sources += [{}, [], [[]], np.zeros((0, 2)), np.zeros((2, 0)), [[1, 2], [3]], pd.DataFrame(), iter([1]), {1, 2}]
    sources += [
        pd.DataFrame([[1, 2], [3, 4]], columns=["a", "a"]),
        pd.Series([1, 2, 9]),
        {"": [1, 2], "\udcff": [1, 2]},
    ]

    def attempt(source):
        database.cluster(source, "other", k=1, id="id" if isinstance(source, dict) and "id" in source else None)

    assert all(try_all(sample(sources, 20), attempt, names_the_cause))


@pytest.mark.embedded_only
@pytest.mark.parametrize(
    ("words", "stdout", "message"),
    [
        (["sql", "select level from dual connect by level <= 50000", "--format", "csv"], "closed", ""),
        (["export", "r"], "closed", ""),
        (["export", "r"], "/dev/full", "No space left"),
        (["runs"], "/dev/full", "No space left"),
        (["sql", "select unistr('\\65e5') from dual", "--format", "csv"], os.devnull, None),
    ],
)
def test_output_that_cannot_be_written(db_target, words, stdout, message):
    with connect(db_target) as database:
        database.cluster(ROWS, "r", k=3)
    if stdout == "closed":
        reader, stdout = os.pipe()
        os.close(reader)
    elif not os.path.exists(stdout):
        pytest.skip(f"there is no {stdout}")
    with open(stdout, "wb") as file:
        ended = subprocess.run(
            [sys.executable, "-m", "oracle_jp", *words, "--db", db_target],
            stdout=file,
            stderr=subprocess.PIPE,
            text=True,
            cwd=ROOT,
            env=os.environ | {"PYTHONIOENCODING": "ascii"},
        )
    assert (ended.returncode, len(ended.stderr.splitlines())) == (message is not None, bool(message)), ended.stderr
    assert (message or "") in ended.stderr


@pytest.mark.embedded_only
def test_a_database_that_cannot_be_opened():
    Path("folder.duckdb").mkdir()
    Path("text.duckdb").write_text("id,x\n")
    names = ["folder.duckdb", "text.duckdb", "absent/x.duckdb", "\udcff.duckdb", "x\0.duckdb", "x" * 5000 + ".duckdb"]
    assert try_all(names, connect) == (0, len(names))


@pytest.mark.embedded_only
def test_load_as_the_first_command_with_closed_streams():
    Path("f.csv").write_text("id,x\n1,2\n")
    command = f"{shlex.quote(sys.executable)} -m oracle_jp load f.csv --table t <&- >&-"
    subprocess.run(command, shell=True, check=True, env=os.environ | {"PYTHONPATH": str(ROOT)})
    assert run_cli("oracle-jp.duckdb", "sql", "select x from t", "--format", "csv").stdout == "x\n2\n"
