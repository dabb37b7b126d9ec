"""Every way of naming a database, tried with the real oracledb client on a loopback port."""

import socket
import subprocess
import sys
import traceback

import oracledb
import pytest
import sqlalchemy

from oracle_jp import install
from oracle_jp.connection import connect, oracle_engine
from oracle_jp.errors import JpError
from tests.evidence.wire import PASSWORD, serve

pytestmark = pytest.mark.embedded_only
SECRET = "s3cr@t/w0rd"


@pytest.fixture(autouse=True)
def plain_environment(monkeypatch, tmp_path):
    for name in ("USER", "PASSWORD", "WALLET", "WALLET_PASSWORD"):
        monkeypatch.delenv(f"ORACLE_JP_{name}", raising=False)
    monkeypatch.chdir(tmp_path)
    look_up = socket.getaddrinfo

    def loopback_only(host, *arguments, **named):
        if host != "127.0.0.1":
            pytest.fail(f"part of a connect string was taken for the host {host}")
        return look_up(host, *arguments, **named)

    monkeypatch.setattr(socket, "getaddrinfo", loopback_only)


@pytest.fixture(scope="module")
def place(tmp_path_factory):
    with serve(tmp_path_factory.mktemp("served") / "served.duckdb") as place:
        yield place


@pytest.fixture
def closed_port():
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield held.getsockname()[1]


def descriptor(place):
    host, port, service = place.replace("/", ":").split(":")
    return f"(DESCRIPTION=(ADDRESS=(PROTOCOL=tcp)(HOST={host})(PORT={port}))(CONNECT_DATA=(SERVICE_NAME={service})))"


def works(target, **options):
    with connect(target, **options) as session:
        assert not session.is_embedded and PASSWORD not in session.name
        return session.value("select 0.5 from dual") == 0.5


@pytest.mark.parametrize(
    "form",
    [
        "jp/{password}@{place}",
        'jp/"{password}"@//{place}',
        "jp/{password}@tcp://{place}",
        "jp/{password}@{descriptor}",
        "oracle://jp:{password}@{place}",
        "oracle+oracledb://jp:p%40ss%2Fw0rd%3A1@{address}?service_name=JP",
    ],
)
def test_connect_strings(place, form):
    assert works(form.format(password=PASSWORD, place=place, address=place[:-3], descriptor=descriptor(place)))


def test_the_password_and_user_may_come_from_elsewhere(place, monkeypatch):
    assert works(f"jp@{place}", password=PASSWORD)
    assert works(f"oracle://jp@{place}", ask_password=lambda prompt: PASSWORD)
    with pytest.raises(JpError, match="ORACLE_JP_PASSWORD"):
        connect(f"jp@{place}")
    monkeypatch.setenv("ORACLE_JP_PASSWORD", PASSWORD)
    monkeypatch.setenv("ORACLE_JP_USER", "jp")
    monkeypatch.setenv("ORACLE_JP_DB", place)
    assert works(None)


def test_a_tns_alias_is_found_in_tns_admin_or_in_a_wallet(place, tmp_path):
    (tmp_path / "tnsnames.ora").write_text(f"sales_high = {descriptor(place)}\n")
    # oracledb reads TNS_ADMIN when it is imported.
    program = "from oracle_jp.connection import connect; print(connect().value('select 7 from dual'))"
    variables = {"TNS_ADMIN": str(tmp_path), "ORACLE_JP_DB": f"jp/{PASSWORD}@sales_high"}
    found = subprocess.run(
        [sys.executable, "-c", program], env=variables, cwd=install.SQL_FOLDER.parent, capture_output=True
    )
    assert found.stdout.strip() == b"7", found.stderr

    with pytest.raises(JpError, match=r"has no ewallet\.pem"):
        connect("jp@sales_high", password=PASSWORD, wallet=tmp_path)
    (tmp_path / "ewallet.pem").write_text("not read over plain TCP")
    assert works("jp@sales_high", password=PASSWORD, wallet=tmp_path)


@pytest.mark.parametrize(
    "form",
    [
        "jp/{secret}@{place}",
        "oracle://jp:{secret}@{place}",
        "jp/{secret}@127.0.0.1:{closed}/x",
        "oracle://jp:{secret}@127.0.0.1:port/x",
        "oracle://jp:s3cr_w0rd",
        "jp:s3cr_w0rd@{place}",
        "postgresql://jp:{secret}@127.0.0.1:{closed}/x",
        "jp/s3cr_w0rd",
        "jp/s3cr/w0rd",
        "jp/{secret}@",
    ],
)
def test_a_failure_is_one_line_without_the_password_and_makes_no_file(place, closed_port, form, tmp_path, monkeypatch):
    target = form.format(secret=SECRET, place=place, closed=closed_port)
    monkeypatch.setenv("ORACLE_JP_USER", "jp")
    with pytest.raises(JpError) as caught:
        connect(target)
    assert "\n" not in str(caught.value)
    told = "".join(traceback.format_exception(caught.value))
    assert "s3cr" not in told and "w0rd" not in told
    assert list(tmp_path.iterdir()) == []


def test_a_password_that_could_be_a_service_is_not_in_the_prompt_or_the_name(monkeypatch):
    monkeypatch.setenv("ORACLE_JP_USER", "jp")
    prompts = []
    _, name = oracle_engine("first.last/s3cr_w0rd", ask_password=lambda prompt: prompts.append(prompt) or PASSWORD)
    assert (name, prompts) == ("jp@first.last", ["Password for jp@first.last"])


def test_what_the_caller_opened_stays_open(place):
    engine, _ = oracle_engine(f"jp@{place}", password=PASSWORD)
    with engine.connect() as borrowed, oracledb.connect(user="jp", password=PASSWORD, dsn=place) as bare:
        assert works(engine) and works(borrowed) and works(bare)
        assert borrowed.scalar(sqlalchemy.text("select 1 from dual")) == 1
        assert bare.cursor().execute("select 1 from dual").fetchall() == [(1,)]
        assert connect(bare).another() is None
        with connect(borrowed).another() as second:
            assert works(second)
    pool = oracledb.create_pool(user="jp", password=PASSWORD, dsn=place, min=0, max=1)
    assert works(pool) and pool.busy == 0
    pool.close()


def test_other_things_are_no_database(tmp_path):
    (tmp_path / "rows.csv").write_text("id,x\n1,2\n")
    for target in (sqlalchemy.create_engine("sqlite://"), 42, "nowhere/x.duckdb", "rows.csv"):
        with pytest.raises(JpError):
            connect(target)
    assert (tmp_path / "rows.csv").read_text() == "id,x\n1,2\n"


def test_the_default_is_a_file_in_the_working_directory_and_needs_no_oracle_library(tmp_path):
    program = "import sys; from oracle_jp.connection import connect; connect().close(); print(*sys.modules)"
    variables = {"PYTHONPATH": str(install.SQL_FOLDER.parent), "HOME": str(tmp_path / "home")}
    modules = subprocess.run([sys.executable, "-c", program], env=variables, capture_output=True, check=True).stdout
    assert not {b"oracledb", b"sqlalchemy"} & set(modules.split())
    assert (tmp_path / "oracle-jp.duckdb").is_file()
