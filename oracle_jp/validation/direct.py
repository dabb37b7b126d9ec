"""The references for methods whose labels follow directly from distances: dbscan, nearest, kmeans and fcm."""

import numpy as np

from oracle_jp.validation import graph
from oracle_jp.validation.model import Mismatch, Real, Stored, Whole
from oracle_jp.validation.numeric import NumericSpace


def _reach(stored: Stored, radius: float) -> float:
    """A distance that is at the radius on paper counts as within it, however it was rounded."""
    radius = min(radius, float(stored.settings.get("max_distance", np.inf)))
    return radius * (1 + 1e-12) + float(getattr(stored.space, "absolute_tolerance", 0))


def check_dbscan(stored: Stored) -> str:
    points, reach = stored.space.point_of_row, _reach(stored, stored.settings["eps"])
    weight = np.bincount(points[points >= 0])

    def around(point: int) -> tuple[Whole, Real]:
        order_by, distances = stored.space.distances(point)
        near = np.union1d(np.flatnonzero((distances <= reach) & (order_by < np.inf)), point)
        return near, order_by[near]

    is_core = np.array(
        [weight[around(point)[0]].sum() >= stored.settings["min_points"] for point in range(len(weight))]
    )
    group = np.where(is_core, np.arange(len(weight)), -1)
    for point in np.argsort(~is_core, kind="stable").tolist():
        near, order_by = around(point)
        cores, order_by = near[is_core[near]], order_by[is_core[near]]
        if not is_core[point]:
            group[point] = group[cores[order_by.argmin()]] if len(cores) else -1
        elif (group[cores] != group[point]).any():
            group[np.isin(group, group[cores])] = group[point]
    return graph.compare_groups(stored, group)


def check_nearest(stored: Stored) -> str:
    count, reach = stored.info["point_count"], _reach(stored, stored.settings["threshold"])
    joins: list[tuple[int, int]] = []
    for point in range(count):
        order_by, distances = stored.space.distances(point)
        near = graph.nearest(order_by, point, min(stored.settings["k"], count))
        joins += [(point, other) for other in near[distances[near] <= reach].tolist()]
    return graph.compare_groups(stored, graph.components(count, *np.array(joins, dtype=np.int64).reshape(-1, 2).T))


def check_centres(stored: Stored) -> str:
    """Where the centres lie depends on random starts. Which one a row belongs to does not."""
    space, features, prototypes = stored.space, stored.run.features(), stored.run.prototypes()
    assert isinstance(space, NumericSpace)
    ids = prototypes["cluster_id"].to_numpy()[:: len(features)]
    centres = prototypes["prototype_value"].to_numpy().reshape(len(ids), len(features))
    spread = features["spread"].to_numpy()
    scaled = (centres - features["centre"].to_numpy()) / spread
    rows = np.flatnonzero(stored.labels > 0)
    points = space.points[space.point_of_row[rows]]
    own, least = np.full(len(rows), np.inf), np.full(len(rows), np.inf)
    for cluster_id, centre in zip(ids, scaled, strict=True):
        distance = np.linalg.norm(points - centre, axis=1)
        own, least = np.where(stored.labels[rows] == cluster_id, distance, own), np.minimum(least, distance)
    # A prototype is given to 15 digits.
    rounding = 1e-12 * np.linalg.norm(np.abs(centres).max(axis=0, initial=0) / spread)
    if len(wrong := rows[own > least * (1 + 1e-9) + rounding]):
        raise Mismatch(f"row {stored.key_of_row(int(wrong[0]))} is nearer to another cluster's centre than to its own")
    return f"{len(rows):,} rows are with their nearest centre"
