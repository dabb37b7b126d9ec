"""A stored result as the Python API gives it: its parts as tables, its files and its summary."""

import os
import shlex

lazy import numpy as np
lazy import pyarrow as pa
lazy from numpy.typing import NDArray

from oracle_jp.errors import JpError
from oracle_jp.judging import Judged
from oracle_jp.wording import score_summary
lazy from oracle_jp.files import writing
lazy from oracle_jp.report import write_plot, write_report

# What can be exported: each is a method of Run that returns a table.
PARTS = (
    "labels",
    "clusters",
    "changes",
    "neighbours",
    "links",
    "scan",
    "features",
    "prototypes",
    "memberships",
    "merges",
    "representatives",
)
_LARGEST_SHOWN = 10


class Run(Judged):
    """One result. How it is found and read is in Result, and how it is scored and explained in Judged."""

    def cluster_ids(self) -> NDArray[np.int64]:
        """The cluster_id of each row, in the order of `labels`. 0 is noise."""
        ids: NDArray[np.int64] = self.labels()["cluster_id"].to_numpy().astype("int64")
        return ids

    def clusters(self) -> pa.Table:
        return self.read("select * from jp_clusters where run_name = :name order by cluster_id")

    def neighbours(self) -> pa.Table:
        table = self.read("select * from jp_neighbours where run_name = :name")
        return table.sort_by([("row_key", "ascending"), ("neighbour_rank", "ascending")])

    def links(self) -> pa.Table:
        table = self.read("select * from jp_links where run_name = :name")
        return table.sort_by([("row_key", "ascending"), ("neighbour_key", "ascending")])

    def scan(self) -> pa.Table:
        """A row for each setting that has been scanned on this run's graph, or for each count of clusters tried."""
        if self.info["method"] in ("kmeans", "fcm"):
            return self.read("select * from jp_count_scans where run_name = :name order by cluster_count")
        return self.read(
            "select k, min_shared, min_size, cluster_count, noise_count, noise_share, largest_share, validity"
            " from jp_scans where run_name = :name order by k, min_shared"
        )

    def features(self) -> pa.Table:
        return self.read("select * from jp_features where run_name = :name order by feature_number")

    def merges(self) -> pa.Table:
        """The tree of a hierarchical run, in the columns and order of SciPy's linkage matrix."""
        return self.read(
            "select left_node, right_node, height, row_count from jp_merges"
            " where run_name = :name order by merge_number"
        )

    def representatives(self) -> pa.Table:
        """CURE's representatives, in the source's units."""
        return self.read(
            "select * from jp_representatives"
            " where run_name = :name order by cluster_id, representative_id, column_name"
        )

    def prototypes(self) -> pa.Table:
        """For kmeans, fcm and afc: each cluster's typical row and centre, in a row for each feature."""
        return self.read("select * from jp_prototypes where run_name = :name order by cluster_id, feature_number")

    def memberships(self) -> pa.Table:
        """For fcm and afc: how far each row belongs to each cluster."""
        return self.read(
            "select row_key, cluster_id, membership from jp_memberships where run_name = :name"
            " order by row_order, cluster_id"
        )

    def changes(self) -> pa.Table:
        """The clusters that each refresh saw born, merged, split, vanished or drifted."""
        return self.read("select * from jp_cluster_changes where run_name = :name order by refresh_number, cluster_id")

    def export(self, path: str | os.PathLike[str], what: str = "labels", *, force: bool = False) -> None:
        """Writes one of PARTS as CSV, TSV, Parquet or xlsx. Only an earlier file of labels is replaced unforced."""
        if what not in PARTS:
            raise JpError(f"what is {what!r}; it must be one of {', '.join(PARTS)}")
        writing.check_target(path, force, replaces_labels=what == "labels")
        writing.write(getattr(self, what)(), path)

    def create_view(self, view: str, *, replace: bool = False) -> None:
        """Creates a view of the source's key, under its own name and type, and cluster_id."""
        self.call("jp.create_view", view=view or "", replace="Y" if replace else "N")

    def report(self, path: str | os.PathLike[str], *, scan: bool | None = None, force: bool = False) -> None:
        """Writes one self-contained HTML file. Only an earlier report is replaced unforced.

        It shows the stored scores and profiles, and first makes those that are missing. `scan` says whether a
        missing scan is made too; by default it is, for a Jarvis-Patrick run that is small enough.
        """
        write_report(self, path, scan=scan, force=force)

    def plot(
        self,
        path: str | os.PathLike[str],
        *,
        points: int | None = None,
        layout: str | None = None,
        seed: int | None = None,
        force: bool = False,
    ) -> None:
        """Writes the scatter plot alone, as PNG or SVG. Only an earlier plot is replaced unforced."""
        write_plot(self, path, points=points, layout=layout, seed=seed, force=force)

    def summary(self) -> str:
        info, settings = self.info, self.settings()
        # A note names the columns that were left out.
        settings.pop("exclude", None)
        weights = settings.pop("weights", None)
        distinct = f" ({info['point_count']:,} distinct)" if info["point_count"] != info["row_count"] else ""
        lines = [
            f"Run {self.name}: {info['method']} on {info['row_count']:,} rows{distinct}"
            f" in {info['seconds'] or 0:.2f} s",
            f"  Columns     {self._column_list()}",
            f"  Parameters  {', '.join(f'{name}={value}' for name, value in settings.items())}",
            *([f"  Weights     {weights}; the others 1"] if weights else []),
        ]
        if info["cluster_count"] is not None:
            sizes = self.session.rows(
                "select row_count from jp_cluster_data where run_id = :run_id"
                f" order by row_count desc fetch first {_LARGEST_SHOWN} rows only",
                {"run_id": info["run_id"]},
            )
            more = ", ..." if info["cluster_count"] > len(sizes) else ""
            lines += [
                f"  Clusters    {info['cluster_count']:,}",
                f"  Sizes       {', '.join(str(size) for (size,) in sizes) or 'none'}{more}",
                f"  Noise       {info['noise_count']:,} rows ({info['noise_count'] / info['row_count']:.1%})",
            ]
            if scores := score_summary(self.stored_scores()):
                lines.append(f"  Scores      {scores}")
        lines += [f"  Note        {line['message']}" for line in self.log() if line["kind"] == "notice"]
        if info["cluster_count"] is not None:
            lines.append(f"  Next        oracle-jp report {shlex.quote(self.name)} (or score, explain, outliers, plot)")
        return "\n".join(lines)

    def _column_list(self) -> str:
        query = "select column_name from jp_features where run_name = :name order by feature_number"
        names = [name for (name,) in self.session.rows(query, {"name": self.name})]
        rest = len(names) - _LARGEST_SHOWN
        return ", ".join(names[:_LARGEST_SHOWN]) + (f" and {rest} more" if rest > 0 else "")

    def __repr__(self) -> str:
        return f"<Run {self.name!r}: {self.info['row_count']} rows, {self.info['cluster_count']} clusters>"
