"""Every stored score, with how to read it."""

from itertools import groupby

from oracle_jp import wording
from oracle_jp.judging import Judged
from oracle_jp.report.parts import Section, table, tag


def build(run: Judged) -> Section:
    parts = []
    for basis, scores in groupby(run.stored_scores(), wording.basis):
        rows = []
        for score in scores:
            title, reading = wording.SCORES[score["score_name"]]
            remark = "; ".join(filter(None, (reading, score["note"])))
            rows.append((title, wording.number(score["score_value"]), tag("span", remark, kind="faint")))
        parts.append(table((basis, "Value", ""), rows, numbers=(1,)))
    return Section("Scores", tag("div", *parts, kind="scores"))
