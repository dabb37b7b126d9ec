"""demo."""

import math
import re
from collections import Counter, defaultdict
from importlib.resources import files
from typing import Any

import click

from oracle_jp.cli.common import with_database
from oracle_jp.cli.output import note, show_rows
from oracle_jp.database import Database

_NAME = "demo_cities"
_ZONE = re.compile(r"^\w\w\t([-+]\d\d)(\d\d)\d*([-+]\d{3})(\d\d)\d*\t(\S+)", re.MULTILINE)


def _cities() -> dict[str, list[Any]]:
    """The place of each time zone's main city."""
    cities = defaultdict(list)
    for *angles, zone in _ZONE.findall(files("tzdata").joinpath("zoneinfo/zone.tab").read_text(encoding="utf-8")):
        cities["zone"].append(zone)
        cities["latitude"].append(_degrees(*angles[:2]))
        cities["longitude"].append(_degrees(*angles[2:]))
    return cities


def _degrees(whole: str, minutes: str) -> float:
    return float(whole) + math.copysign(int(minutes) / 60, float(whole))


@click.command("demo")
@with_database
def demo_command(database: Database) -> None:
    """Cluster the cities of the time zone database by place. Needs no file or network."""
    note("Clustering the main city of each time zone (IANA's zone.tab, from the tzdata package) by place alone")
    run = database.cluster(_cities(), _NAME, id="zone", metric="haversine", clusters=12)
    members = defaultdict(list)
    for row in run.labels().to_pylist():
        members[row["cluster_id"]].append(row["zone"])
    rows = []
    for cluster_id, zones in sorted(members.items()):
        if cluster_id:
            regions = Counter(zone.partition("/")[0] for zone in zones).most_common(2)
            examples = (zone.rpartition("/")[2].replace("_", " ") for zone in zones[:: math.ceil(len(zones) / 4)])
            rows.append(
                (cluster_id, len(zones), ", ".join(f"{name} {count}" for name, count in regions), ", ".join(examples))
            )
    click.echo(run.summary() + "\n")
    show_rows(["cluster_id", "cities", "regions", "for example"], rows)
    note(f"\nThen try oracle-jp validate {_NAME}, oracle-jp report {_NAME}, or oracle-jp cluster FILE")
