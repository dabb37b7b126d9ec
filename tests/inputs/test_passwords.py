"""No way of getting a connection wrong shows the password, in an error, its causes, a log or a repr."""

import logging
import re
import socket
from urllib.parse import quote

import pytest

from oracle_jp import Clusterer, JpError, connect
from oracle_jp.cli.common import Target
from tests.evidence.wire import PASSWORD, serve
from tests.helpers import run_cli
from tests.inputs.fuzzing import draws, mutated, try_all

pytestmark = pytest.mark.embedded_only
HALVES = ("zq7k", "wv9j")
FORMS = [
    "jp/{secret}@{place}/x",
    'jp/"{secret}"@//{place}/x',
    "jp/{secret}@tcps://{place}/x?retry_count=0",
    "jp/{secret}@(DESCRIPTION=(ADDRESS=(PROTOCOL=tcp)(HOST=127.0.0.1)(PORT={port}))(CONNECT_DATA=(SERVICE_NAME=x)))",
    "oracle://jp:{secret}@{place}/x",
    "oracle+oracledb://jp:{escaped}@{place}?service_name=x",
    "oracle://jp@{place}/x?password={escaped}",
    # Forms that other tools take, and halves of forms.
    "jdbc:oracle:thin:jp/{secret}@{place}/x",
    "jdbc:oracle:thin:@{place}/x?user=jp&password={secret}",
    "User Id=jp;Password={secret};Data Source={place}/x",
    "oracle://jp/{secret}@{place}/x",
    "jp:{secret}@{place}/x",
    "jp/{secret}@{place}/x as sysdba",
    "jp@{place}/x?password={secret}",
    "jp/{secret}@{place}/x.db",
    "jp/{secret}",
    "jp:{secret}",
    " jp/{secret}",
    '"jp"/{secret}',
    "oracle://jp:{secret}",
]


@pytest.fixture
def closed_port(own_ports):
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        own_ports.add(held.getsockname()[1])
        yield held.getsockname()[1]


def all_told(error):
    """Also what is hidden by `from None`, which error trackers still collect."""
    return f"{error!r} {error} {all_told(error.__cause__)} {all_told(error.__context__)}" if error else ""


def shows_no_password(target, error):
    assert not any(half in all_told(error).lower() for half in HALVES), all_told(error)[:150]


def written(form, secret, port):
    return form.format(secret=secret, escaped=quote(secret, safe=""), place=f"127.0.0.1:{port}", port=port)


@pytest.mark.parametrize("has_defaults", [False, True])
def test_any_password_in_any_form(closed_port, monkeypatch, caplog, has_defaults):
    caplog.set_level(logging.DEBUG)
    if has_defaults:
        monkeypatch.setenv("ORACLE_JP_USER", "jp")
        monkeypatch.setenv("ORACLE_JP_PASSWORD", "".join(HALVES))

    def target(draw):
        form, marks = draw.choice(FORMS), "@/:?#&=;'\" %é\n()\\"
        # With no host after it, a password that holds an @ reads as one that is followed by a host.
        marks = marks if re.search("}.*@", form) else marks[1:]
        return written(form, "".join(draw.choices(marks, k=draw.randint(0, 2))).join(HALVES), closed_port)

    assert try_all(map(target, draws(150)), connect, shows_no_password)[0] == 0
    assert not any(half in caplog.text for half in HALVES)


def test_mutated_hosts_and_services(closed_port):
    spare = [*"/:?#&=;'\" %é\n()[],\0\udcff", "//", "-1", "9" * 20, "x" * 300, "?expire_time=x", "?mode=x", ":pooled"]

    def target(draw):
        login, _, place = written(draw.choice(FORMS[:6]), "".join(HALVES), closed_port).rpartition("@")
        return f"{login}@{''.join(mutated(draw, re.findall(r'[0-9.]+|[A-Za-z_]+|.', place), spare))}"

    assert try_all(map(target, draws(200)), connect, shows_no_password)[0] == 0


def test_a_connect_string_in_the_wrong_place(db_target, closed_port):
    string = written(FORMS[0], "".join(HALVES), closed_port)
    for words in ([string], ["runs", string], ["install", string], ["cluster", string], ["runs", f"--bd={string}"]):
        result = run_cli(db_target, *words)
        assert result.exit_code and HALVES[0] not in result.output, words
    for holder in (Clusterer(db=string), Target(string, None)):
        assert HALVES[0] not in repr(holder)


def test_a_script_that_connects(db_target, closed_port):
    secret = "".join(HALVES)
    for line in (f"connect jp/{secret}@x", f"@install jp/{secret}'", f"alter user jp identified by {secret}"):
        result = run_cli(db_target, "sql", line)
        assert result.exit_code == 1 and HALVES[0] not in result.output, line


def test_a_working_session(db_target, own_ports, caplog, tmp_path):
    caplog.set_level(logging.DEBUG)
    with serve(db_target) as place:
        own_ports.add(int(re.split("[:/]", place)[1]))
        with connect(f"jp/{PASSWORD}@{place}") as database:
            with pytest.raises(JpError) as caught:
                database.cluster("absent")
            told = [all_told(caught.value), repr(vars(database)), repr(vars(database.session)), repr(database.runs())]
    logged = [record.getMessage() for record in caplog.records if not record.name.startswith("seerdb")]
    assert PASSWORD not in " ".join([*told, *logged])
