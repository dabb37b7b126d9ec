"""A card for each cluster that has been described."""

from typing import Any

from markupsafe import Markup

from oracle_jp import wording
from oracle_jp.judging import Judged
from oracle_jp.report.parts import Section, bar, cluster_name, table, tag
from oracle_jp.report.pictures import colour

_UNFOLDED, _MOST_TRAITS = 12, 5


def build(run: Judged) -> Section | None:
    profiles = run.stored_profiles() or run.explain()
    if not profiles:
        return None
    cards = [_card(profile, run.info["row_count"]) for profile in profiles]
    body = tag("div", *cards[:_UNFOLDED], kind="cards")
    if rest := cards[_UNFOLDED:]:
        body += tag("details", tag("summary", f"{len(rest)} more"), tag("div", *rest, kind="cards"))
    guide = "Rows are named by their key."
    if any(profile["rule_text"] for profile in profiles):
        guide = (
            "A rule's precision is the share of the rows it picks that are in the cluster, and its coverage is the"
            f" share of the cluster that it picks. {guide}"
        )
    if len(profiles) < run.info["cluster_count"]:
        guide = f"The largest {len(profiles)} of {run.info['cluster_count']:,} clusters. {guide}"
    return Section("Profiles", body, guide)


def _card(profile: dict[str, Any], row_count: int) -> Markup:
    size = f"{profile['row_count']:,} rows, {wording.percent(profile['row_count'] / row_count)}"
    parts = [tag("h3", cluster_name(profile["cluster_id"]), tag("span", size, kind="faint"))]
    if profile["rule_text"]:
        parts += [tag("code", profile["rule_text"]), tag("p", wording.rule_fit(profile).capitalize(), kind="faint")]
    if traits := profile["traits"][:_MOST_TRAITS]:
        rows = [
            (
                ("▲ " if trait["strength"] > 0 else "▼ ") + wording.term(trait),
                wording.amount(trait["form"], trait["inside"]),
                wording.amount(trait["form"], trait["outside"]),
                bar(abs(trait["strength"]), colour(profile["cluster_id"])),
            )
            for trait in traits
        ]
        parts.append(table(("Set apart by", "Here", "Elsewhere", "Strength"), rows, numbers=(1, 2)))
    for title, keys in (("Typical rows ", profile["typical"]), ("Outermost rows ", profile["outermost"])):
        parts.append(tag("p", tag("span", title, kind="faint"), ", ".join(keys)))
    if profile["centroid"]:
        centre = ", ".join(map(wording.centre, profile["centroid"]))
        parts.append(tag("details", tag("summary", "Centre"), tag("p", centre)))
    return tag("article", *parts, kind="card")
