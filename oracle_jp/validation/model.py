"""What a check is given and what it returns."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Protocol

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from oracle_jp import registry
from oracle_jp.errors import JpError
from oracle_jp.run import Run
from oracle_jp.tables import fetch

Whole = NDArray[np.int64]
Real = NDArray[np.float64]
# Cells of distance work that a validation does unless it is told a sample: a few seconds' worth.
_BUDGET = 400_000_000
_LEAST_SAMPLE = 50


class Mismatch(Exception):
    """What differs, in one line."""


@dataclass(frozen=True)
class Finding:
    part: str
    passed: bool
    detail: str


@dataclass(frozen=True)
class Report:
    findings: list[Finding]
    notes: list[str]

    @property
    def passed(self) -> bool:
        return all(finding.passed for finding in self.findings)

    def __bool__(self) -> bool:
        return self.passed

    def __str__(self) -> str:
        lines = [f"{'ok' if each.passed else 'MISMATCH':<9}{each.part:<12}{each.detail}" for each in self.findings]
        return "\n".join(lines + self.notes)


class Space(Protocol):
    """A source's points, worked out again. Points are counted from 0 here, and from 1 in the database.

    It may have a `cost`, the cells of work in one distance, and an `absolute_tolerance` for distances.
    """

    point_of_row: Whole
    """For each row, in the order of Stored.rows; -1 for a row that is skipped."""

    def distances(self, point: int) -> tuple[Real, Real]:
        """To every point: what neighbours are sorted by, and the distance. Infinity means never a neighbour."""


def key_text_sql(column: str, key_type: str) -> str:
    """SQL for a column of the source as a row_key."""
    key = registry.quoted(column)
    if "CHAR" in key_type or key_type.endswith(",0)"):
        return f"to_char({key})"
    return f"replace(to_char(cast({key} as number)), ',', '.')"


class Stored:
    """A run's stored parts, each read once."""

    def __init__(self, run: Run, sample: int | None, space_of: Callable[[Stored], Space]) -> None:
        if sample is not None and sample < 1:
            raise JpError(f"sample is {sample}; it must be at least 1")
        self.run = run
        self.info = run.info
        self.settings = run.settings()
        query = "select run_id, dataset_id, graph_id, link_set_id from jp_run_data where run_id = :run_id"
        self.ids: dict[str, Any] = run.session.records(query, {"run_id": run.info["run_id"]})[0]
        self._sample = sample
        self._space_of = space_of

    @cached_property
    def stride(self) -> int:
        """Every stride-th point is sampled."""
        points: int = self.info["point_count"]
        cost: int = getattr(self.space, "cost", self.info["feature_count"] + 2)
        return max(points // (self._sample or max(_BUDGET // (points * cost), _LEAST_SAMPLE)), 1)

    def fetch(self, query: str) -> pa.Table:
        """A query that may bind :run_id, :dataset_id, :graph_id and :link_set_id."""
        return fetch(self.run.session, query, {name: value for name, value in self.ids.items() if f":{name}" in query})

    def arrays(self, query: str) -> list[NDArray[Any]]:
        return [column.to_numpy() for column in self.fetch(query).columns]

    def fetch_source(self, select_list: str) -> pa.Table:
        table = f"{registry.quoted(self.info['source_owner'])}.{registry.quoted(self.info['source_name'])}"
        return fetch(self.run.session, f"select {select_list} from {table}")

    def source(self, columns: list[str]) -> pa.Table:
        """SQL expressions over the source's present rows, in key order, named c0, c1 and so on."""
        key_text = key_text_sql(self.info["key_column"], self.info["key_type"])
        values = ", ".join(f"{column} as c{place}" for place, column in enumerate(columns))
        found = self.fetch_source(f"{key_text} as row_key, {values}")
        places = pc.index_in(self.rows["row_key"].cast(pa.string()), found["row_key"].cast(pa.string()))
        if len(found) != len(places) or places.null_count:
            raise Mismatch(f"the source's {len(found):,} keys are not the run's {len(places):,}; has it changed?")
        return found.take(places).drop_columns("row_key")

    @cached_property
    def rows(self) -> pa.Table:
        """row_key, and point counted from 0."""
        return self.fetch(
            "select row_key, cast(coalesce(point_id, 0) - 1 as number(18)) as point"
            " from jp_row_data where dataset_id = :dataset_id order by row_order"
        )

    @cached_property
    def space(self) -> Space:
        return self._space_of(self)

    @cached_property
    def labels(self) -> Whole:
        """The cluster_id of each row, as readers see it."""
        ids: Whole = self.run.read(
            "select cast(cluster_id as number(18)) as cluster_id from jp_labels"
            " where run_name = :name order by row_order"
        )["cluster_id"].to_numpy()
        if len(ids) != len(self.rows):
            raise Mismatch(f"there are {len(ids):,} labels for {len(self.rows):,} rows")
        return ids

    def key_of_row(self, row: int) -> str:
        return repr(self.rows["row_key"][row].as_py())

    def key_of_point(self, point: int) -> str:
        rows = np.flatnonzero(self.space.point_of_row == point)
        return self.key_of_row(int(rows[0])) if len(rows) else "of no row"


# Returns what it checked, or raises Mismatch.
Check = Callable[[Stored], str]
