"""Every method and command, with its defaults, through Python, PL/SQL and the CLI, at three sizes."""

import os
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import chdir
from dataclasses import dataclass
from tempfile import TemporaryDirectory

import numpy as np
import pyarrow as pa
from pyarrow import csv

import oracle_jp
from benchmarks import data
from benchmarks.harness import Bench, Result, Timing, as_table, timed
from oracle_jp import Database
from oracle_jp.registry import METHODS

SIZES = (300, 5000, 50_000)
COLUMNS = 5
# Ten times the rows may take this many times as long.
MOST_GROWTH = 20
# These work on all similar pairs, and ten times the rows have a hundred times the pairs.
PAIR_METHODS, MOST_PAIR_GROWTH = ("hcs", "click", "cast"), 100
# Methods that hold a graph in memory get a tenth of the rows, as their limit is 20,000.
SOURCES = {"amoeba": "bench_plane"} | dict.fromkeys(PAIR_METHODS, "bench_part")


@dataclass(frozen=True)
class Task:
    """`command` and `call` do the same work. So does `plsql`, unless the work is the driver's."""

    name: str
    command: str
    call: Callable[[Database], object]
    plsql: str | None = None
    before: Callable[[Database], object] = lambda database: None


def method_task(name: str, procedure: str) -> Task:
    source = SOURCES.get(name, "bench_rows")
    metric = "gower" if name == "rock" else None
    return Task(
        name,
        f"cluster {source} --name bench --method {name}" + (f" --metric {metric}" if metric else ""),
        lambda database: database.cluster(source, "bench", method=name, metric=metric),
        f"{procedure}('bench', '{source}', p_metric => '{metric or ''}')",
    )


def on_run(name: str, options: str, call: Callable[[oracle_jp.Run], object], plsql: str | None = None) -> Task:
    """Each starts from a new copy of the run, with nothing stored by the task before."""
    return Task(
        f"{name} {options.split()[0]}" if options.startswith("--") else name,
        f"{name} bench {options}",
        lambda database: call(database.run("bench")),
        plsql,
        lambda database: database.relabel("bench_base", save_as="bench"),
    )


def fresh_run(database: Database) -> None:
    database.cluster("bench_rows", "bench")


TASKS = [
    *(method_task(method.name, method.procedure or f"jp_{method.name}.run") for method in METHODS),
    Task(
        "load", "load rows.csv --table bench_copy --replace", lambda db: db.load("rows.csv", "bench_copy", replace=True)
    ),
    Task(
        "scan",
        "scan bench_rows --name bench",
        lambda db: db.scan("bench_rows", "bench"),
        "jp_scan.run('bench', 'bench_rows')",
    ),
    Task(
        "stability",
        "stability bench_ranges --name bench",
        lambda db: db.stability("bench_ranges", "bench"),
        "jp_stability.run('bench', 'bench_ranges')",
    ),
    Task(
        "relabel",
        "relabel bench_base --save-as bench",
        lambda db: db.relabel("bench_base", save_as="bench"),
        "jp.build_labels('bench_base', p_save_as => 'bench')",
    ),
    Task(
        "cut",
        "cut bench --clusters 5",
        lambda db: db.cut("bench", clusters=5),
        "jp_hierarchical.cut('bench', 5)",
        lambda db: db.cluster("bench_rows", "bench", method="hierarchical", linkage="single"),
    ),
    Task(
        "predict",
        "predict bench_base bench_later -o out.csv --force",
        lambda db: db.predict("bench_base", "bench_later"),
        "jp_predict.run('bench_base', 'bench_later')",
    ),
    Task(
        "refresh",
        "refresh bench bench_later",
        lambda db: db.refresh("bench", "bench_later"),
        "jp_refresh.run('bench', 'bench_later')",
        fresh_run,
    ),
    Task("rerun", "rerun bench", lambda db: db.rerun("bench"), "jp.rerun('bench')", fresh_run),
    Task("drop", "drop bench", lambda db: db.drop("bench"), "jp.drop_run('bench')", fresh_run),
    Task("validate", "validate bench_base", lambda db: db.validate("bench_base")),
    Task("runs", "runs", lambda db: db.runs()),
    on_run("show", "", lambda run: run.summary()),
    on_run("export", "-o out.csv --force", lambda run: run.export("out.csv", force=True)),
    on_run("export", "--what links -o out.csv --force", lambda run: run.export("out.csv", "links", force=True)),
    on_run("score", "", lambda run: run.score(), "jp_judge.score('bench')"),
    on_run(
        "score",
        "--against bench_base",
        lambda run: run.compare("bench_base"),
        "jp_judge.against_run('bench', 'bench_base')",
    ),
    on_run("score", "--significance", lambda run: run.significance(), "jp_judge.significance('bench')"),
    on_run("explain", "", lambda run: run.explain(), "jp_explain.profile('bench')"),
    on_run("outliers", "", lambda run: run.outlier_scores(), "jp_explain.outliers('bench')"),
    on_run("plot", "-o out.png --force", lambda run: run.plot("out.png", force=True), "jp_explain.project('bench')"),
    on_run("report", "-o out.html --force", lambda run: run.report("out.html", force=True)),
]


def tables(rows: int, seed: int) -> dict[str, pa.Table]:
    points = data.accounts(rows + rows // 100, COLUMNS, seed)
    bounds = {
        f"x{n}_{end}": column * factor
        for n, column in enumerate(points[:rows].T)
        for end, factor in (("min", 0.98), ("max", 1.02))
    }
    return {
        "bench_rows": as_table(points[:rows]),
        "bench_later": as_table(points),
        "bench_part": as_table(points[: rows // 10]),
        "bench_plane": as_table(points[:rows, :2]),
        "bench_ranges": pa.table({"id": np.arange(rows), **bounds}),
    }


def in_session(target: str, task: Task, call: Callable[[Database], object]) -> Timing:
    with oracle_jp.connect(target) as database:
        task.before(database)
    with oracle_jp.connect(target) as database:
        return Timing(timed(lambda: call(database)).seconds)


def by_each_interface(target: str, task: Task) -> tuple[Timing, str]:
    """The time through Python, and a note of the other two."""
    ours = in_session(target, task, task.call)
    block = f"begin {task.plsql}; end;"
    others = {"PL/SQL": in_session(target, task, lambda db: db.session.execute(block))} if task.plsql else {}
    in_session(target, task, lambda database: None)
    command = [sys.executable, "-m", "oracle_jp", "--db", target, *task.command.split()]
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
    others["CLI"] = timed(lambda: subprocess.run(command, check=True, capture_output=True, env=environment))
    return ours, ", ".join(f"{name} {timing.seconds:.2f}" for name, timing in others.items())


def run(bench: Bench) -> Iterator[Result]:
    smaller: dict[str, Timing] = {}
    for size in SIZES:
        rows = bench.rows(size)
        tasks = [task for task in TASKS if bench.wants(f"{task.name}, {rows:,}")]
        if not tasks:
            continue
        with TemporaryDirectory() as folder, chdir(folder), bench.target() as target:
            with oracle_jp.connect(target) as database:
                sources = tables(rows, bench.seed)
                csv.write_csv(sources["bench_rows"], "rows.csv")
                for name, table in sources.items():
                    database.load(table, name, replace=True)
                database.cluster("bench_rows", "bench_base")
            for task in tasks:
                ours, note = by_each_interface(target, task)
                tenth = smaller.get(task.name) if size > SIZES[1] else None
                smaller[task.name] = ours
                most = MOST_PAIR_GROWTH if task.name in PAIR_METHODS else MOST_GROWTH
                yield Result(
                    f"{task.name}, {rows:,}",
                    ours,
                    "a tenth of the rows" if tenth else "",
                    tenth,
                    most if tenth else None,
                    note=note,
                )
