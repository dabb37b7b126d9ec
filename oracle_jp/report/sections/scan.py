"""The scan of k and min_shared as a heat map."""

from itertools import groupby
from typing import Any

from markupsafe import Markup

from oracle_jp import wording
from oracle_jp.judging import Judged
from oracle_jp.report.parts import Section, heat_cell, heat_table, tag


def build(run: Judged) -> Section | None:
    settings = run.records("select * from jp_scans where run_name = :name order by k, min_shared")
    if not settings:
        return None
    best = max(setting["validity"] or 0 for setting in settings)
    own = (run.info["k"], run.info["min_shared"]) if run.info["method"] == "jp" else None
    rows = [
        (f"k = {k}", [_cell(setting, best, own) for setting in of_k])
        for k, of_k in groupby(settings, lambda setting: setting["k"])
    ]
    guide = (
        "Plain Jarvis-Patrick at other settings. A cell gives the number of clusters, then min_shared (m) and the"
        " share of noise. Darker is more valid; a patch of dark cells with one count is a finding that does not hang"
        f" on its settings. Groups of fewer than {settings[0]['min_size']} rows are noise."
    )
    if any((setting["k"], setting["min_shared"]) == own for setting in settings):
        guide += " This run's setting is outlined."
    return Section("Other settings", heat_table("", [], rows), guide)


def _cell(setting: dict[str, Any], best: float, own: tuple[int, int] | None) -> Markup:
    hint = (
        f"k {setting['k']}, min_shared {setting['min_shared']}: validity {wording.number(setting['validity'])},"
        f" largest cluster {wording.percent(setting['largest_share'])}, noise {wording.percent(setting['noise_share'])}"
    )
    return heat_cell(
        (setting["validity"] or 0) / best if best > 0 else 0,
        tag("b", f"{setting['cluster_count']:,}"),
        tag("small", f"m {setting['min_shared']} · {setting['noise_share']:.0%}"),
        hint=hint,
        kind="own" * ((setting["k"], setting["min_shared"]) == own),
    )
