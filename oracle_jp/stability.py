"""Whether the clusters of interval data hold from the lower bounds to the upper."""

from dataclasses import dataclass
from typing import Any

from oracle_jp.connection import Session
from oracle_jp.run import Run
from oracle_jp.wording import counted

_MOST_SHOWN = 20
_MEANINGS = {
    ("stable", None): "the same clusters and prototypes at both bounds",
    ("quasi-stable", "insignificant"): "as many clusters at both bounds; prototypes move, but the typical rows stay",
    ("quasi-stable", "significant"): "as many clusters at both bounds; prototypes move, and typical rows change",
    ("unstable", None): "the number of clusters differs between the bounds",
}


@dataclass(frozen=True)
class Stability:
    """The row of jp_stabilities, its two runs, and the rows of jp_stability_matches."""

    verdict: str
    drift: str | None
    lower: Run
    upper: Run
    matches: list[dict[str, Any]]

    def summary(self) -> str:
        lines = [f"{self.verdict}: {_MEANINGS[self.verdict, self.drift]}"]
        lines += _bound_lines("Lower", self.lower) + _bound_lines("Upper", self.upper)
        lines += ["", "From lower to upper"]
        lines += _first_few(
            [
                f"  cluster {match['lower_cluster_id']} to {match['upper_cluster_id']}:"
                f" {match['cluster_change']}, {counted(match['shared_rows'], 'row')}"
                for match in self.matches
            ]
        )
        return "\n".join(lines)


def stored_stability(session: Session, name: str, lower: Run, upper: Run) -> Stability:
    found = session.records("select * from jp_stabilities where stability_name = :name", {"name": name})
    matches = session.records(
        "select lower_cluster_id, upper_cluster_id, shared_rows, cluster_change from jp_stability_matches"
        " where stability_name = :name order by lower_cluster_id, upper_cluster_id",
        {"name": name},
    )
    lower.check_current()
    upper.check_current()
    return Stability(found[0]["verdict"], found[0]["drift"], lower, upper, matches)


def _bound_lines(bound: str, run: Run) -> list[str]:
    sizes = {cluster["cluster_id"]: cluster["row_count"] for cluster in run.clusters().to_pylist()}
    cells: dict[int, list[dict[str, Any]]] = {cluster_id: [] for cluster_id in sizes}
    for cell in run.prototypes().to_pylist():
        cells[cell["cluster_id"]].append(cell)
    columns = ", ".join(run.features()["column_name"].to_pylist())
    clusters = [
        f"  cluster {cluster_id}: {counted(sizes[cluster_id], 'row')}, typical row {own[0]['typical_key']},"
        f" prototype ({', '.join(format(cell['prototype_value'], '.6g') for cell in own)})"
        for cluster_id, own in cells.items()
    ]
    heading = f"{bound} bounds ({columns}): run {run.name}, alpha {run.settings()['alpha']:.4f}"
    return ["", heading, *_first_few(clusters)]


def _first_few(lines: list[str]) -> list[str]:
    rest = len(lines) - _MOST_SHOWN
    return lines[:_MOST_SHOWN] + ([f"  and {rest:,} more"] if rest > 0 else [])
