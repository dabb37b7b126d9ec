"""What every suite uses: a database, a clock and the line that is printed."""

import gc
import multiprocessing
import resource
import sys
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

import oracle_jp

TABLE = "benchmark_rows"
RUN = "benchmark"
HEADING = f"{'case':<34}{'ours s':>8}{'GB':>6}  {'peer':<22}{'peer s':>8}{'ratio':>7}{'floor':>7}{'aim':>6}  verdict"


@dataclass(frozen=True)
class Timing:
    """`value` is what the timed call returned. `figures` are a run's counts, times and numeric settings."""

    seconds: float
    value: Any = None
    peak_bytes: int | None = None
    figures: dict[str, float] = field(default_factory=dict)


def timed(call: Callable[[], Any]) -> Timing:
    # What the set-up left behind is not the call's to collect.
    gc.collect()
    start = time.perf_counter()
    value = call()
    return Timing(time.perf_counter() - start, value)


def isolated(measure: Callable[..., Timing], *arguments: Any, **options: Any) -> Timing:
    """Calls a module-level function in a new process, and adds that process's peak memory to its timing."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("forkserver")) as pool:
        return pool.submit(_with_peak, measure, arguments, options).result()


def _with_peak(measure: Callable[..., Timing], arguments: tuple[Any, ...], options: dict[str, Any]) -> Timing:
    timing = measure(*arguments, **options)
    unit = 1 if sys.platform == "darwin" else 1024
    return replace(timing, peak_bytes=resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit)


def as_table(points: NDArray[np.float64]) -> pa.Table:
    """Columns id, x1, x2 and so on."""
    columns = {f"x{number}": column for number, column in enumerate(points.T, 1)}
    return pa.table({"id": np.arange(1, len(points) + 1), **columns})


def same_partition(first: NDArray[Any], second: NDArray[Any]) -> bool:
    return len(np.unique(np.column_stack([first, second]), axis=0)) == len(np.unique(first)) == len(np.unique(second))


@dataclass(frozen=True)
class Bench:
    """The options of the command."""

    scale: float = 1
    seed: int = 0
    only: str = ""
    large: bool = False
    db: str | None = None

    def rows(self, count: int) -> int:
        return round(count * self.scale)

    def wants(self, case: str) -> bool:
        return self.only in case

    @contextmanager
    def target(self) -> Iterator[str]:
        """What to pass as --db."""
        with TemporaryDirectory() as folder:
            yield self.db or str(Path(folder) / "benchmark.duckdb")

    @contextmanager
    def database(self, rows: Any = None) -> Iterator[oracle_jp.Database]:
        """A database that holds `rows` as TABLE: a file, a frame, or an array, which is given an id column."""
        with self.target() as target, oracle_jp.connect(target) as database:
            if rows is not None:
                database.load(as_table(rows) if isinstance(rows, np.ndarray) else rows, TABLE, replace=True)
            yield database

    def cluster(self, rows: Any, **options: Any) -> Timing:
        """Times Database.cluster on a loaded table, in a new process. The value is the labels, in key order."""
        return isolated(_cluster, self, rows, options)


def _cluster(bench: Bench, rows: Any, options: dict[str, Any]) -> Timing:
    with bench.database(rows) as database:
        timing = timed(lambda: database.cluster(TABLE, RUN, **options))
        figures = {name: value for name, value in timing.value.settings().items() if not isinstance(value, str)}
        for line in timing.value.log():
            if line["kind"] == "figure":
                figures[line["message"]] = figures.get(line["message"], 0) + line["amount"]
            elif line["kind"] == "stage":
                figures[f"{line['stage']} seconds"] = line["seconds"]
        return Timing(timing.seconds, timing.value.cluster_ids(), figures=figures)


@dataclass(frozen=True)
class Result:
    """One printed line. `floor` and `aim` are the most that our time may be, as a multiple of the peer's."""

    case: str
    ours: Timing
    peer_name: str = ""
    peer: Timing | None = None
    floor: float | None = None
    aim: float | None = None
    agrees: bool | None = None
    note: str = ""

    @property
    def ratio(self) -> float | None:
        return self.ours.seconds / self.peer.seconds if self.peer else None

    def _exceeds(self, limit: float | None) -> bool:
        return self.ratio is not None and limit is not None and self.ratio > limit

    @property
    def failed(self) -> bool:
        return self.agrees is False or self._exceeds(self.floor)

    def __str__(self) -> str:
        verdicts = [] if self.agrees is None else ["agrees" if self.agrees else "DISAGREES"]
        if self._exceeds(self.floor):
            verdicts.append("MISSES FLOOR")
        elif self.peer and (self.floor or self.aim):
            verdicts.append("meets aim" if self.aim and not self._exceeds(self.aim) else "meets floor")
        gigabytes = self.ours.peak_bytes and self.ours.peak_bytes / 1e9
        line = (
            f"{self.case:<34}{self.ours.seconds:8.2f}{_cell(gigabytes, 6)}  {self.peer_name:<22}"
            f"{_cell(self.peer and self.peer.seconds, 8)}{_cell(self.ratio, 7)}{_cell(self.floor, 7)}"
            f"{_cell(self.aim, 6)}  {', '.join(verdicts)}"
        )
        return line.rstrip() + (f"\n    {self.note}" if self.note else "")


def _cell(value: Any, width: int) -> str:
    return " " * width if value is None else f"{value:{width}.2f}"
