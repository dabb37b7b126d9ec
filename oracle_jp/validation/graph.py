"""The reference for neighbours, links and Jarvis-Patrick labels."""

from collections import defaultdict

import numpy as np

from oracle_jp.validation.model import Mismatch, Real, Stored, Whole

# Both the search's own estimate of its recall and this one come from samples.
_RECALL_MARGIN = 0.1


def nearest(order_by: Real, point: int, k: int) -> Whole:
    """The k nearest other points. Ties go to the lower point."""
    order_by = np.where(np.arange(len(order_by)) == point, np.inf, order_by)
    near = np.flatnonzero((order_by <= np.partition(order_by, k - 1)[k - 1]) & (order_by < np.inf))
    return near[np.argsort(order_by[near], kind="stable")][:k]


def components(count: int, left: Whole, right: Whole) -> Whole:
    """The least point that each can reach."""
    root: Whole = np.arange(count)
    while (apart := root[left] != root[right]).any():
        left, right = left[apart], right[apart]
        np.minimum.at(root, np.maximum(root[left], root[right]), np.minimum(root[left], root[right]))
        while (root[root] != root).any():
            root = root[root]
    return root


def numbered(group_of_row: Whole, min_size: int) -> Whole:
    """Numbers groups from 1 by falling size, then by their own number. Small ones, and group -1, become 0."""
    groups, group_places, sizes = np.unique(group_of_row, return_inverse=True, return_counts=True)
    sizes[groups < 0] = 0
    numbers: Whole = np.empty(len(groups), dtype=np.int64)
    numbers[np.argsort(-sizes, kind="stable")] = np.arange(1, len(groups) + 1)
    numbers[sizes < max(min_size, 1)] = 0
    return numbers[group_places]


def _with_kept_ids(expected: Whole, labels: Whole) -> Whole:
    """A refresh does not number by size, so each cluster takes the id of its first row, unless another has it."""
    groups, first_rows, group_of_row = np.unique(expected, return_index=True, return_inverse=True)
    ids = labels[first_rows]
    is_free = np.isin(np.arange(len(ids)), np.unique(ids, return_index=True)[1]) & (ids > 0)
    return np.where(groups == 0, 0, np.where(is_free, ids, labels.max() + groups))[group_of_row].astype(np.int64)


def compare_labels(stored: Stored, expected: Whole) -> str:
    """For any method's check: `expected` holds a cluster_id for each row."""
    if stored.run.session.value("select count(*) from jp_refreshes where run_name = :name", {"name": stored.run.name}):
        expected = _with_kept_ids(expected, stored.labels)
    if len(wrong := np.flatnonzero(stored.labels != expected)):
        row = int(wrong[0])
        raise Mismatch(
            f"{len(wrong):,} rows differ; row {stored.key_of_row(row)} is in cluster {stored.labels[row]},"
            f" and the reference has {expected[row]}"
        )
    return f"all {len(expected):,} rows"


def compare_groups(stored: Stored, group_of_point: Whole) -> str:
    """As compare_labels, from a group for each point, or -1 for noise. Groups may be numbered in any way."""
    _, first, place = np.unique(group_of_point, return_index=True, return_inverse=True)
    points = stored.space.point_of_row
    groups = np.where((points < 0) | (group_of_point[points] < 0), -1, first[place][points])
    return compare_labels(stored, numbered(groups, stored.settings["min_size"]))


def check_points(stored: Stored) -> str:
    if len(wrong := np.flatnonzero(stored.rows["point"].to_numpy() != stored.space.point_of_row)):
        raise Mismatch(
            f"row {stored.key_of_row(int(wrong[0]))} is not where its values put it; has the source changed?"
        )
    return f"all {len(stored.rows):,} rows"


def _sampled(stored: Stored) -> range:
    return range(stored.stride - 1, stored.info["point_count"], stored.stride)


def _extent(stored: Stored) -> str:
    return f"{'all' if stored.stride == 1 else 'a sample of'} {len(_sampled(stored)):,} distinct rows"


def _lists(stored: Stored, condition: str) -> dict[int, tuple[Whole, Real]]:
    points, neighbours, distances = stored.arrays(
        "select point_id, neighbour_id, distance from jp_point_neighbours"
        f" where graph_id = :graph_id and neighbour_rank <= {stored.info['k']} and ({condition})"
        " order by point_id, neighbour_rank"
    )
    owners, starts = np.unique(points, return_index=True)
    lists: dict[int, tuple[Whole, Real]] = defaultdict(lambda: (neighbours[:0], distances[:0]))
    for owner, start, end in zip(owners.tolist(), starts, [*starts[1:], len(points)], strict=False):
        lists[owner - 1] = (neighbours[start:end] - 1, distances[start:end])
    return lists


def check_neighbours(stored: Stored) -> str:
    lists = _lists(stored, f"mod(point_id, {stored.stride}) = 0")
    tolerance = getattr(stored.space, "absolute_tolerance", 1e-14)
    is_approximate = stored.settings.get("search") == "approximate"
    hits = true_count = 0
    for point in _sampled(stored):
        order_by, distances = stored.space.distances(point)
        expected = nearest(order_by, point, stored.info["k"])
        expected = expected[distances[expected] <= float(stored.settings.get("max_distance", np.inf)) * (1 + 1e-12)]
        if is_approximate:
            # Each list must still hold other rows, in order, at their true distances.
            listed = np.setdiff1d(np.intersect1d(lists[point][0], np.arange(len(distances))), point)
            hits, true_count = hits + len(np.intersect1d(listed, expected)), true_count + len(expected)
            expected = listed[np.argsort(order_by[listed], kind="stable")]
        if not _is_right_list(point, *lists[point], expected, distances, tolerance):
            raise Mismatch(f"the neighbours of row {stored.key_of_point(point)} are not its {len(expected)} nearest")
    if not true_count:
        return _extent(stored)
    recall = f"recall {hits / true_count:.3f} on {_extent(stored)}"
    if hits / true_count < stored.settings["recall"] - _RECALL_MARGIN:
        raise Mismatch(f"{recall}, where {stored.settings['recall']} was asked for")
    return recall


def _is_right_list(
    point: int, found: Whole, found_distances: Real, expected: Whole, distances: Real, tolerance: float
) -> bool:
    if len(found) != len(expected) or not np.allclose(found_distances, distances[expected], rtol=1e-9, atol=tolerance):
        return False
    if np.array_equal(found, expected):
        return True
    if len(set(found.tolist()) - {point}) != len(found) or found.min() < 0 or found.max() >= len(distances):
        return False
    # Another order is excused only where the two engines have rounded a distance differently.
    rounds_alike = np.array_equal(found_distances, distances[found]) and np.array_equal(
        found_distances, distances[expected]
    )
    return not rounds_alike and bool(np.allclose(distances[found], distances[expected], rtol=1e-9, atol=tolerance))


def check_links(stored: Stored) -> str:
    is_sampled = f"mod(point_id, {stored.stride}) = 0"
    needed = (
        f"select neighbour_id from jp_point_neighbours where graph_id = :graph_id and {is_sampled}"
        f" union select point_id from jp_point_data where dataset_id = :dataset_id and {is_sampled}"
    )
    lists = _lists(stored, f"point_id in ({needed})")
    sets = defaultdict(set, {point: set(neighbours.tolist()) for point, (neighbours, _) in lists.items()})
    expected = sorted(
        (point, other, len(sets[point] & sets[other]))
        for point in _sampled(stored)
        for other in sets[point]
        if other > point and point in sets[other]
    )
    left, right, shared = stored.arrays(
        f"select point_id, neighbour_id, shared from jp_point_links where link_set_id = :link_set_id and {is_sampled}"
    )
    found = sorted(zip((left - 1).tolist(), (right - 1).tolist(), shared.tolist(), strict=True))
    if found != expected:
        point, other, _ = min(set(found) ^ set(expected), default=found[0])
        raise Mismatch(f"the link of rows {stored.key_of_point(point)} and {stored.key_of_point(other)} is wrong")
    return f"{len(found):,} links of {_extent(stored)}"


def check_sizes(stored: Stored) -> str:
    ids, sizes = np.unique(stored.labels[stored.labels != 0], return_counts=True)
    clusters = stored.run.clusters()
    found = (clusters["cluster_id"].to_pylist(), clusters["row_count"].to_pylist())
    counts = (stored.info["cluster_count"], stored.info["noise_count"])
    if found != (ids.tolist(), sizes.tolist()) or counts != (len(ids), (stored.labels == 0).sum()):
        raise Mismatch("the stored cluster sizes or counts are not those of the labels")
    return f"{len(ids):,} clusters"


def check_labels(stored: Stored) -> str:
    left, right = stored.arrays(
        "select point_id, neighbour_id from jp_point_links"
        f" where link_set_id = :link_set_id and shared >= {int(stored.settings['min_shared'])}"
    )
    return compare_groups(stored, components(stored.info["point_count"], left - 1, right - 1))
