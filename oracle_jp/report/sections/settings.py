"""What was clustered, and how: enough to repeat the run."""

from oracle_jp import wording
from oracle_jp.judging import Judged
from oracle_jp.report.parts import Section, table


def build(run: Judged) -> Section:
    features = run.records("select column_name from jp_features where run_name = :name order by feature_number")
    given = run.settings("given")
    rows = [
        ("method", run.info["method"]),
        ("key", wording.column(run.info["key_column"] or "")),
        ("columns", ", ".join(wording.column(feature["column_name"]) for feature in features)),
        *((name, f"{value}{'' if name in given else ' (automatic)'}") for name, value in run.settings().items()),
        *([("options", given["options"])] if "options" in given else []),
        *(("note", line["message"]) for line in run.log() if line["kind"] == "notice"),
    ]
    return Section("Settings", table(("Setting", "Value"), rows))
