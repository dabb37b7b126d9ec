import json

import pytest
from click.testing import CliRunner

from oracle_jp.cli import cli
from oracle_jp.errors import JpError
from oracle_jp.script import Script

NAME = "Nightly segments"


@pytest.fixture
def db(db):
    Script(db).run_text(f"""
        create table points (id number(9), x number);
        insert into points select level, power(2, level - 1) - 1 from dual connect by level <= 6;
        exec jp.run(p_name => '{NAME}', p_source => 'points', p_k => 2, p_min_shared => 1, p_min_size => 1)
    """)
    return db


def labels(db):
    return [label for (label,) in db.rows("select cluster_id from jp_labels order by row_order")]


def code_of(db, procedure, *arguments):
    with pytest.raises(JpError) as caught:
        db.call(procedure, *arguments)
    return caught.value.code


def test_a_job_repeats_the_run_on_the_present_rows(db):
    db.call("jp_schedule.create_job", NAME)
    assert db.rows("select run_name, action, repeat_interval, state from jp_schedules") == [
        (NAME, "refresh", "FREQ=DAILY;BYHOUR=2;BYMINUTE=0;BYSECOND=0", "SCHEDULED")
    ]
    db.execute("insert into points values (7, 0)")
    db.call("jp_schedule.run_job", NAME)
    assert labels(db) == [1, 1, 1, 2, 3, 4, 1]
    assert db.rows("select run_name, status, error_code from jp_schedule_history") == [(NAME, "SUCCEEDED", None)]


def test_a_failed_night_keeps_the_last_labels_and_logs_why(db):
    db.call("jp_schedule.create_job", NAME)
    db.execute("insert into points values (7, null)")
    assert code_of(db, "jp_schedule.run_job", NAME) == 20006
    assert labels(db) == [1, 1, 1, 2, 3, 4]
    [(status, code, message)] = db.rows("select status, error_code, error_message from jp_schedule_history")
    assert (status, code) == ("FAILED", 20006) and "7" in message
    assert db.value("select count(*) from jp_runs where status = 'failed'") == 1


def test_a_job_is_refused_while_another_session_makes_the_run(db):
    db.call("jp_schedule.create_job", NAME)
    with db.another() as other:
        other.call("jp_run.begin_run", NAME, "jp", "jp.run")
        assert code_of(db, "jp_schedule.run_job", NAME) == 20009
        other.call("jp_run.abandon", -1, "enough")
    db.call("jp_schedule.run_job", NAME)


def test_a_new_schedule_replaces_the_old_and_keeps_its_history(db):
    db.call("jp_schedule.create_job", NAME)
    db.call("jp_schedule.run_job", NAME)
    db.call("jp_schedule.create_job", NAME, "freq=weekly; byday=SUN; byhour=3")
    assert db.rows("select repeat_interval from user_scheduler_jobs") == [("freq=weekly; byday=SUN; byhour=3",)]
    assert db.value("select count(*) from jp_schedule_history") == 1


@pytest.mark.parametrize("calendar", ["nightly", "sysdate + 1", "FREQ=FORTNIGHTLY", "FREQ=DAILY'); x; --"])
def test_a_bad_calendar_leaves_the_old_schedule(db, calendar):
    db.call("jp_schedule.create_job", NAME, "FREQ=YEARLY;BYMONTH=JAN")
    assert code_of(db, "jp_schedule.create_job", NAME, calendar) == 20001
    assert db.rows("select repeat_interval from jp_schedules") == [("FREQ=YEARLY;BYMONTH=JAN",)]


def test_dropping_a_job_keeps_the_result_and_a_missing_job_is_an_error(db):
    db.call("jp_schedule.create_job", NAME)
    db.call("jp_schedule.drop_job", NAME)
    assert db.rows("select job_name from user_scheduler_jobs") == []
    assert labels(db) == [1, 1, 1, 2, 3, 4]
    assert code_of(db, "jp_schedule.drop_job", NAME) == code_of(db, "jp_schedule.run_job", NAME, "rerun") == 20080
    assert code_of(db, "jp_schedule.create_job", "unknown") == 20008
    assert code_of(db, "jp_schedule.create_job", NAME, None, "explode") == 20001


@pytest.mark.embedded_only
def test_scheduling_names_the_privilege_that_it_lacks(db):
    db.execute("revoke create job from jp")
    assert code_of(db, "jp_schedule.create_job", NAME) == 20081


def test_the_schedule_commands(db, db_target):
    def schedule(*words):
        return CliRunner().invoke(cli, ["--db", db_target, "schedule", *words])

    created = schedule("create", NAME, "--repeat", "FREQ=YEARLY;BYMONTH=JAN")
    assert ("Timed runs need Oracle, or cron" in created.stderr) == db.is_embedded
    assert [job["repeat_interval"] for job in json.loads(schedule("list", "--format", "json").stdout)] == [
        "FREQ=YEARLY;BYMONTH=JAN"
    ]
    assert schedule("run", NAME).exit_code == 0
    db.execute("delete from points")
    db.commit()
    failed = schedule("run", NAME)
    assert failed.exit_code == 1 and "no rows" in failed.stderr
    history = json.loads(schedule("history", NAME, "--format", "json").stdout)
    assert [attempt["status"] for attempt in history] == ["SUCCEEDED", "FAILED"]
    assert (schedule("drop", NAME).exit_code, schedule("drop", NAME).exit_code) == (0, 1)
