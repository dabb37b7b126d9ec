"""The scatter plot."""

from oracle_jp.judging import Judged
from oracle_jp.report import pictures, scatter
from oracle_jp.report.parts import Section


def build(run: Judged) -> Section:
    if not run.records("select x_title from jp_plot_axes where run_name = :name"):
        run.call("jp_explain.project")
    picture = pictures.image(scatter.figure(run, with_title=False), "The rows, coloured by cluster", "png")
    return Section("Plot", picture, scatter.caption(run))
