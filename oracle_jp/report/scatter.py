"""The scatter plot of what jp_explain.project stored."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import NDArray

from oracle_jp import wording
from oracle_jp.judging import Judged
from oracle_jp.report import pictures

_MOST_NUMBERED = 24
# Axes whose ranges differ by no more than this are drawn to one scale.
_MOST_STRETCH = 4


def _axes_of(run: Judged) -> dict[str, Any]:
    return run.records("select * from jp_plot_axes where run_name = :name")[0]


def caption(run: Judged) -> str:
    axes = _axes_of(run)
    drawn = run.records("select count(*) as n from jp_plot_points where run_name = :name")[0]["n"]
    total = run.info["point_count"]
    rows = "rows" if total == run.info["row_count"] else "distinct rows"
    parts = [f"All {total:,} {rows}" if drawn == total else f"A sample of {drawn:,} of {total:,} {rows}"]
    if axes["layout"] == "neighbours":
        parts[0] += ", each placed near its nearest neighbours; long distances and areas mean little"
    elif axes["layout"] == "linear":
        kept = "" if axes["kept_share"] is None else f" that keeps {axes['kept_share']:.0%} of the scatter"
        parts[0] += f", projected onto a plane{kept}"
    elif axes["y_title"] is None:
        parts.append("The height only spreads them out")
    if run.info["noise_count"]:
        parts.append("Noise is grey")
    return ". ".join(parts) + "."


def figure(run: Judged, *, with_title: bool) -> Figure:
    points = run.read("select cluster_id, x, y from jp_plot_points where run_name = :name order by x, y")
    ids, x, y = (points[name].to_numpy() for name in ("cluster_id", "x", "y"))
    titles = _axes_of(run)
    drawing, axes = pictures.new_axes(9, 5.8 if titles["y_title"] else 3)
    size = float(np.clip(900 / np.sqrt(len(ids)) / 1.6, 4, 34))
    # Noise lies beneath, and no cluster hides another just by coming later.
    order = np.random.default_rng(0).permutation(len(ids))
    order = order[np.argsort(ids[order] > 0, kind="stable")]
    colours = [pictures.colour(cluster_id) for cluster_id in ids[order]]
    axes.scatter(x[order], y[order], s=size, c=colours, linewidths=0, alpha=0.85)

    text: dict[str, Any] = {"color": pictures.FAINT_INK, "parse_math": False, "usetex": False}
    axes.set_xlabel(wording.one_line(wording.column(titles["x_title"])), **text)
    if titles["y_title"]:
        axes.set_ylabel(wording.one_line(wording.column(titles["y_title"])), **text)
        is_one_unit = titles["layout"] == "linear" or (titles["layout"] == "columns" and run.info["scaling"] == "none")
        if is_one_unit and np.ptp(x) / _MOST_STRETCH < np.ptp(y) < np.ptp(x) * _MOST_STRETCH:
            axes.set_aspect("equal", adjustable="datalim")
    else:
        axes.set_yticks([])
        axes.spines["left"].set_visible(False)
    if titles["layout"] == "neighbours":
        axes.set_axis_off()
    _number_clusters(axes, ids, x, y)
    if with_title:
        title = f"{run.name}: {wording.counted(run.info['cluster_count'], 'cluster')} by {run.info['method']}"
        axes.set_title(title, loc="left", pad=22, fontweight="bold", **text).set_color(pictures.INK)
        axes.annotate(caption(run), (0, 1), (0, 7), "axes fraction", "offset points", fontsize=9, **text)
    return drawing


def _number_clusters(axes: Axes, ids: NDArray[Any], x: NDArray[Any], y: NDArray[Any]) -> None:
    """Each number sits on the member nearest its cluster's middle, so a ring's is on the ring."""
    found, counts = np.unique(ids[ids > 0], return_counts=True)
    width, height = np.ptp(x) or 1, np.ptp(y) or 1
    taken: list[tuple[float, float]] = []
    for cluster_id in found[np.argsort(-counts, kind="stable")][:_MOST_NUMBERED]:
        own_x, own_y = x[ids == cluster_id] / width, y[ids == cluster_id] / height
        is_free = np.ones(len(own_x), dtype=bool)
        for other_x, other_y in taken:
            is_free &= np.hypot(own_x - other_x, own_y - other_y) > 0.04
        if not is_free.any():
            continue
        at = np.where(is_free, np.hypot(own_x - np.median(own_x), own_y - np.median(own_y)), np.inf).argmin()
        taken.append((own_x[at], own_y[at]))
        box = {"boxstyle": "round,pad=0.22", "facecolor": "white", "edgecolor": pictures.colour(cluster_id)}
        # A label is raised off a cluster that it would hide.
        lift = 12 if max(np.ptp(own_x), np.ptp(own_y)) < 0.06 else 0
        axes.annotate(
            str(int(cluster_id)),
            (own_x[at] * width, own_y[at] * height),
            (0, lift),
            textcoords="offset points",
            ha="center",
            va="center",
            fontsize=8,
            color=pictures.INK,
            bbox=box,
        )
