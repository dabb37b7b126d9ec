"""The reference for the other modes and linkages of Jarvis-Patrick."""

from collections import Counter, defaultdict
from collections.abc import Iterator

import numpy as np

from oracle_jp.validation.graph import compare_groups
from oracle_jp.validation.model import Stored


def check_labels(stored: Stored) -> str:
    mode, linkage, k = stored.settings["mode"], stored.settings["linkage"], stored.info["k"]
    count = stored.info["point_count"]
    ranks: list[dict[int, int]] = [{point: 0} for point in range(count)]
    lists = stored.arrays(
        "select point_id, neighbour_id, neighbour_rank from jp_point_neighbours"
        f" where graph_id = :graph_id and neighbour_rank <= {k}"
    )
    for point, neighbour, rank in zip(*(column.tolist() for column in lists), strict=True):
        ranks[point - 1][neighbour - 1] = rank
    passing = _passing(ranks, k, mode == "weighted", stored.settings["min_shared"])
    clusters = [[point] for point in range(count)]

    def may_join(point: int, other: int) -> bool:
        if linkage == "single":
            return other in passing[point]
        passed = sum(len(passing[member].intersection(clusters[other])) for member in clusters[point])
        return passed * (2 if linkage == "average" else 1) >= len(clusters[point]) * len(clusters[other])

    def partners(point: int) -> Iterator[int]:
        if mode != "shared-only":
            yield from (other for other in sorted(ranks[point]) if mode == "one-way" or point in ranks[other])
        elif linkage != "average":
            yield from (other for other in sorted(passing[point]) if other > point)
        else:
            # Any later row may be the one, if its cluster has a passing pair with this one's as it grows.
            last = point
            while later := [
                other
                for near in set().union(*(passing[member] for member in clusters[point]))
                for other in clusters[near]
                if other > last and clusters[near] is not clusters[point]
            ]:
                last = next((other for other in sorted(set(later)) if may_join(point, other)), count)
                if last < count:
                    yield last

    for point in range(count):
        for other in partners(point):
            if clusters[point] is not clusters[other] and may_join(point, other):
                gone, kept = sorted((clusters[point], clusters[other]), key=len)
                kept += gone
                for member in gone:
                    clusters[member] = kept
    return compare_groups(stored, np.array([cluster[0] for cluster in clusters]))


def _passing(ranks: list[dict[int, int]], k: int, is_weighted: bool, min_shared: int) -> list[set[int]]:
    listers = defaultdict(list)
    for point, listed in enumerate(ranks):
        for neighbour, rank in listed.items():
            listers[neighbour].append((point, rank))
    passing = []
    for point, listed in enumerate(ranks):
        votes: Counter[int] = Counter()
        for neighbour, rank in listed.items():
            for other, other_rank in listers[neighbour]:
                votes[other] += (k + 1 - rank) * (k + 1 - other_rank) * bool(rank * other_rank) if is_weighted else 1
        needed = min_shared if is_weighted else min_shared + 2
        passing.append({other for other, total in votes.items() if total >= needed and other != point})
    return passing
