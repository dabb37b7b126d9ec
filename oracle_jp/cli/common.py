"""What commands share: the database, and options."""

import functools
import sys
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any

import click

from oracle_jp import connection
from oracle_jp.cli.output import note
from oracle_jp.database import Database, connect
from oracle_jp.registry import Option

Command = Callable[..., Any]
Decorator = Callable[[Command], Command]


@dataclass(frozen=True)
class Target:
    """The database that the command line names."""

    db: str | None = field(repr=False)
    wallet: str | None

    def open(self) -> Database:
        """With the toolkit installed, and with progress and notices shown."""
        return connect(self.db, **self._login(), on_progress=_ProgressLines(), on_notice=note)

    def open_session(self) -> connection.Session:
        """Whether or not the toolkit is installed."""
        return connection.connect(self.db, **self._login())

    def _login(self) -> dict[str, Any]:
        ask = functools.partial(click.prompt, hide_input=True, err=True) if sys.stdin.isatty() else None
        return {"wallet": self.wallet, "ask_password": ask}


class _ProgressLines:
    """A line for each stage, and for each tenth of a long one."""

    def __init__(self) -> None:
        self._shown = ""

    def __call__(self, stage: str, share: float | None) -> None:
        line = f"{stage} {int(share * 10) * 10}%" if share and share >= 0.1 else stage
        if line != self._shown:
            note(f"... {line}")
        self._shown = line


def with_target(command: Command) -> Command:
    """Adds --db and --wallet, and passes them as `target`."""

    @click.option(
        "--db",
        metavar="DATABASE",
        help="An Oracle URL or connect string, or the path of an embedded database."
        f" By default ORACLE_JP_DB, or else {connection.DEFAULT_DATABASE}.",
    )
    @click.option("--wallet", metavar="FOLDER", help="The folder of an Oracle wallet.")
    @functools.wraps(command)
    def wrapper(db: str | None, wallet: str | None, **arguments: Any) -> Any:
        return command(
            target=Target(db or click.get_current_context().find_root().params.get("db"), wallet), **arguments
        )

    return wrapper


def with_database(command: Command) -> Command:
    """Adds --db and --wallet, and passes the open `database`."""

    @with_target
    @functools.wraps(command)
    def wrapper(target: Target, **arguments: Any) -> Any:
        with target.open() as database:
            return command(database=database, **arguments)

    return wrapper


def stacked(*decorators: Decorator) -> Decorator:
    return lambda command: functools.reduce(lambda inner, decorator: decorator(inner), reversed(decorators), command)


def with_options(options: Iterable[Option]) -> Decorator:
    """Adds options of the registry. Their values arrive as text, or None, and the API checks them."""

    def declared(option: Option) -> Decorator:
        flags = [f"--{option.name.replace('_', '-')}", *([f"-{option.name}"] if len(option.name) == 1 else [])]
        metavar = {"number": "N", "text": "TEXT", "column": "COLUMN", "columns": "A,B"}[option.kind]
        return click.option(*flags, metavar=metavar, help=option.help)

    return stacked(*map(declared, options))


with_read_options = stacked(
    click.option("--delimiter", metavar="CHARACTER", help="Files: what separates fields, if it is found wrongly."),
    click.option("--decimal", type=click.Choice([".", ","]), help="Files: the decimal mark, if 1,234 is ambiguous."),
    click.option("--date-format", metavar="FORMAT", help="Files: such as %d/%m/%Y, if dates are ambiguous."),
    click.option("--encoding", metavar="NAME", help="Files: such as cp1252 or utf-16. By default utf-8."),
    click.option("--header-row", type=click.IntRange(0), metavar="N", help="Files: the header's row, or 0 for none."),
    click.option("--sheet", metavar="NAME", help="Workbooks: by default the first sheet that holds a table."),
)

with_force = click.option("--force", is_flag=True, help="Replace the output file, whatever it holds.")

with_output = stacked(
    click.option("-o", "--output", metavar="FILE", help="Write to a .csv, .tsv, .parquet or .xlsx file; - is stdout."),
    with_force,
)

with_format = click.option(
    "--format", "output_format", type=click.Choice(["table", "csv", "json"]), default="table", help="By default table."
)
