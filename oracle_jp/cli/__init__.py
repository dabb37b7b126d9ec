"""The oracle-jp command. Each command's module is imported only when it is needed."""

import gc
import io
import os
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib import import_module

import click

from oracle_jp.errors import JpError
from oracle_jp.install import release

# The module of each command, which holds it as <command>_command.
COMMANDS = {
    "cluster": "clustering",
    "configure": "operating",
    "cut": "clustering",
    "demo": "demo",
    "doctor": "operating",
    "drop": "results",
    "explain": "judging",
    "export": "results",
    "install": "installing",
    "load": "loading",
    "outliers": "judging",
    "plot": "judging",
    "predict": "current",
    "refresh": "current",
    "relabel": "clustering",
    "report": "judging",
    "rerun": "clustering",
    "runs": "results",
    "scan": "scanning",
    "schedule": "operating",
    "score": "judging",
    "show": "results",
    "sql": "sql",
    "stability": "stability",
    "uninstall": "installing",
    "validate": "results",
}
_SECTIONS = {
    "Make a run": ("demo", "cluster", "relabel", "scan", "cut", "stability"),
    "Understand it": ("show", "explain", "score", "outliers", "report", "plot", "validate"),
    "Use and keep it": ("export", "predict", "refresh", "rerun", "schedule", "runs", "drop"),
    "The database": ("load", "sql", "install", "doctor", "configure", "uninstall"),
}
_INTERRUPTED = 130
_PASSWORD = re.compile(r"(?<![\w/.~-])([\w$#]+/|[\w+]+:/+[\w$#]+:)\S+@")


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = getattr(import_module(f"{__name__}.{COMMANDS[cmd_name]}"), f"{cmd_name}_command")
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for title, names in _SECTIONS.items():
            commands = [(name, self.get_command(ctx, name)) for name in names]
            with formatter.section(title):
                formatter.write_dl([(f"{name:9}", each.get_short_help_str(200)) for name, each in commands if each])

    def invoke(self, ctx: click.Context) -> None:
        try:
            with _as_one_line():
                super().invoke(ctx)
                sys.stdout.flush()
        except click.ClickException as error:
            # A connect string that lacks its --db is quoted as the command, argument or file that it was taken for.
            masked, count = _PASSWORD.subn(r"\1***@", error.format_message())
            if count:
                raise click.UsageError(f"{masked} (a database is named with --db)") from None
            raise
        except KeyboardInterrupt:
            click.echo("Interrupted.", err=True)
            ctx.exit(_INTERRUPTED)


@contextmanager
def _as_one_line() -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise  # Click ends quietly, as `| head` expects.
    except (JpError, OSError, UnicodeError, MemoryError) as error:
        raise click.ClickException(str(error) or "there is not enough memory") from None


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(release())
@click.option("--db", metavar="DATABASE", help="The database, for any command; see a command's help.")
def cli(db: str | None) -> None:
    """Cluster tables inside Oracle, or files in an embedded database.

    \b
    oracle-jp demo
    oracle-jp cluster customers.csv --id customer_id -o labels.csv
    oracle-jp cluster sales.customers --db scott@dbhost/orclpdb
    """


class _WithoutPandas:
    """Arrow and DuckDB import pandas whenever it is installed, which takes longer than a small run does."""

    def find_spec(self, name: str, *_: object) -> None:
        if name == "pandas":
            raise ModuleNotFoundError("the command line does not use pandas", name=name)


def main() -> None:
    sys.meta_path.insert(0, _WithoutPandas())
    # Start-up is most of a small run: no command needs BLAS's threads, and imports leave little garbage to collect.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.set_threshold(100_000)
    for stream, mode in (("stdin", "r"), ("stdout", "w")):
        if getattr(sys, stream) is None:
            # A scheduler may start the command with a stream closed.
            setattr(sys, stream, open(os.devnull, mode))  # noqa: SIM115
    if isinstance(sys.stdout, io.TextIOWrapper):
        # Redirected data is UTF-8, as files are.
        sys.stdout.reconfigure(encoding=None if sys.stdout.isatty() else "utf-8", errors="backslashreplace")
    try:
        cli(prog_name="oracle-jp")
    finally:
        # What could not be written has been reported, and Python would try it again as it exits.
        with suppress(OSError):
            sys.stdout.close()
