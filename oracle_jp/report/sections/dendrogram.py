"""The top of a hierarchy."""

from oracle_jp.judging import Judged
from oracle_jp.report import pictures
from oracle_jp.report.parts import Section

_MOST_LEAVES = 40


def build(run: Judged) -> Section | None:
    merges = run.records(
        "select merge_number, left_node, right_node, height, row_count from jp_merges where run_name = :name"
        f" order by merge_number desc fetch first {_MOST_LEAVES - 1} rows only"
    )
    if not merges:
        return None
    rows = merges[0]["row_count"]
    shown = {rows + merge["merge_number"] - 1: merge for merge in merges}
    below = [node - rows + 1 for merge in merges for node in (merge["left_node"], merge["right_node"])]
    sizes = run.records(
        "select merge_number, row_count from jp_merges"
        f" where run_name = :name and merge_number in ({', '.join(map(str, below))})"
    )
    size_of = {rows + each["merge_number"] - 1: each["row_count"] for each in sizes}
    figure, axes = pictures.new_axes(9, 4)
    last_kept = rows - run.settings()["clusters"]
    leaves: list[str] = []

    def draw(node: int) -> tuple[float, float]:
        if node not in shown:
            leaves.append(f"{size_of.get(node, 1):,}")
            return len(leaves) - 1, 0
        merge = shown[node]
        (left, left_height), (right, right_height) = draw(merge["left_node"]), draw(merge["right_node"])
        is_cut = merge["merge_number"] > last_kept
        heights = [left_height, merge["height"], merge["height"], right_height]
        axes.plot([left, left, right, right], heights, color=pictures.FAINT_INK if is_cut else pictures.colour(1))
        return (left + right) / 2, merge["height"]

    draw(max(shown))
    axes.set_xticks(range(len(leaves)), leaves, rotation=90)
    axes.set(xlabel="rows", ylabel="height")
    guide = f"The last {len(merges)} merges. Those in grey were cut; each tree below them is a cluster."
    return Section("Dendrogram", pictures.image(figure, "Dendrogram"), guide)
