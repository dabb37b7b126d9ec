"""doctor, configure and schedule."""

import shlex

import click

from oracle_jp import install
from oracle_jp.cli.common import Target, with_database, with_format, with_target
from oracle_jp.cli.output import note, show_rows
from oracle_jp.database import Database
from oracle_jp.script import Script

_SETTINGS = ("parallel", "tablespace", "index_tablespace")
_with_action = click.option("--action", metavar="ACTION", help="Which of the run's jobs, if it has several.")


@click.command("doctor")
@with_target
def doctor_command(target: Target) -> None:
    """Check the schema, then run every method on a few rows with a known answer."""
    with target.open_session() as session:
        if session.is_embedded:
            install.ensure_installed(session)
            note(f"{session.name} is an embedded database; the version, privileges and quota below are modelled")
        Script(session, show_text=click.echo).run_file(install.SQL_FOLDER / "doctor.sql")
        install.ensure_installed(session)


@click.command("configure")
@click.argument("setting", type=click.Choice(_SETTINGS), required=False)
@click.argument("value", required=False)
@click.option("--reset", is_flag=True, help="Restore the setting's default.")
@with_format
@with_database
def configure_command(
    database: Database, setting: str | None, value: str | None, reset: bool, output_format: str
) -> None:
    """Show the schema's settings, or change one.

    \b
    oracle-jp configure parallel 8
    oracle-jp configure parallel --reset
    """
    if reset and (setting is None or value is not None):
        raise click.UsageError("--reset takes a setting and no value")
    if reset or value is not None:
        database.call("jp_install.configure", name=setting, value=value or "")
    names = [setting] if setting else _SETTINGS
    rows = [(name, database.session.function("jp_install.setting", str, name)) for name in names]
    show_rows(("setting", "value"), rows, output_format)


@click.group("schedule")
def schedule_command() -> None:
    """Repeat a run on DBMS_SCHEDULER.

    \b
    oracle-jp schedule create segments --repeat "FREQ=WEEKLY;BYDAY=SUN;BYHOUR=3;BYMINUTE=0"
    oracle-jp schedule run segments
    oracle-jp schedule history segments
    """


@schedule_command.command("create")
@click.argument("name")
@click.option("--repeat", metavar="CALENDAR", help="A DBMS_SCHEDULER calendar. By default every night at 02:00.")
@click.option("--action", metavar="ACTION", help="refresh (the default), refit or rerun. Only rerun changes ids.")
@with_database
def create_job(database: Database, name: str, repeat: str | None, action: str | None) -> None:
    """Schedule the run NAME, in place of its earlier schedule."""
    session = database.session
    database.call("jp_schedule.create_job", name=name, repeat=repeat, action=action)
    _show_view(database, "jp_schedules", "action", name, "table")
    if database.run(name).is_of_a_copy:
        note(
            "This run was made from a file, and the job reads the copy made then. To follow new rows, cluster a table."
        )
    if session.is_embedded:
        command = shlex.join(["oracle-jp", "schedule", "run", name, "--db", session.name])
        note(f"The embedded database starts nothing by itself. Timed runs need Oracle, or cron with: {command}")


@schedule_command.command("list")
@with_format
@with_database
def list_jobs(database: Database, output_format: str) -> None:
    """List the jobs."""
    _show_view(database, "jp_schedules", "action", None, output_format)


@schedule_command.command("run")
@click.argument("name")
@_with_action
@with_database
def run_job(database: Database, name: str, action: str | None) -> None:
    """Run the job of NAME now, and wait for it."""
    database.call("jp_schedule.run_job", name=name, action=action)
    note(f"The job of {name} succeeded")


@schedule_command.command("history")
@click.argument("name", required=False)
@with_format
@with_database
def job_history(database: Database, name: str | None, output_format: str) -> None:
    """Show how each attempt ended."""
    _show_view(database, "jp_schedule_history", "started_at", name, output_format)


@schedule_command.command("drop")
@click.argument("name")
@_with_action
@with_database
def drop_job(database: Database, name: str, action: str | None) -> None:
    """Drop the jobs of NAME. Its result stays."""
    database.call("jp_schedule.drop_job", name=name, action=action)


def _show_view(database: Database, view: str, order: str, name: str | None, output_format: str) -> None:
    condition, binds = ("where run_name = :run_name", {"run_name": name}) if name else ("", {})
    with database.session.cursor() as cursor:
        cursor.execute(f"select * from {view} {condition} order by run_name, {order}", binds)
        show_rows([column[0] for column in cursor.description], cursor.fetchall(), output_format)
