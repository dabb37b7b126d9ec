"""How long each stage took."""

from collections import Counter

from oracle_jp.judging import Judged
from oracle_jp.report.parts import Section, bar, table
from oracle_jp.report.pictures import FAINT_INK


def build(run: Judged) -> Section:
    seconds: Counter[str] = Counter()
    for line in run.log():
        if line["kind"] == "stage":
            seconds[line["stage"]] += line["seconds"]
    total = sum(seconds.values())
    rows = [(stage, f"{spent:.2f}", bar(spent / (total or 1), FAINT_INK)) for stage, spent in seconds.items()]
    engine = "the embedded database" if run.session.is_embedded else "Oracle"
    return Section("Timings", table(("Stage", "Seconds", ""), rows, numbers=(1,)), f"{total:.2f} s on {engine}.")
