"""Fixtures that give a test a database with the toolkit installed and nothing else in it.

By default that is a copy of an embedded database. `--oracle container` sends the same tests to Oracle Free in Docker,
and `--oracle URL` to an empty schema of yours, in which they drop everything that they make.
"""

import itertools
import os
import shutil
from contextlib import contextmanager
from pathlib import Path

import pytest

from oracle_jp import Database, install
from oracle_jp.connection import connect
from oracle_jp.script import Script

ROOT = Path(__file__).resolve().parent.parent
ORACLE_IMAGE = "gvenzl/oracle-free:23-slim-faststart"
OBJECTS = "select object_type, object_name from user_objects where object_type not in ('INDEX', 'LOB', 'PACKAGE BODY')"


def pytest_addoption(parser):
    parser.addoption(
        "--oracle",
        default=os.environ.get("ORACLE_JP_TEST_DB"),
        metavar="container|URL",
        help="run the tests on Oracle Free in Docker, or in an empty schema (default: ORACLE_JP_TEST_DB)",
    )


def pytest_configure(config):
    config.addinivalue_line("markers", "embedded_only: tests the embedded database itself; skipped with --oracle")
    config.addinivalue_line("markers", "oracle_only: needs a real Oracle; skipped without --oracle")
    if config.getoption("--oracle") and getattr(config.option, "numprocesses", None):
        raise pytest.UsageError("--oracle cannot be combined with -n")
    # A test must never reach the developer's own database by default.
    os.environ.pop("ORACLE_JP_DB", None)


def pytest_runtest_setup(item):
    on_oracle = item.config.getoption("--oracle")
    if on_oracle and item.get_closest_marker("embedded_only"):
        pytest.skip("tests the embedded database itself")
    if not on_oracle and item.get_closest_marker("oracle_only"):
        pytest.skip("needs a real Oracle: pass --oracle container, or --oracle URL")


@contextmanager
def container_schemas():
    """Oracle Free, and a maker of users who hold the documented grants and nothing more."""
    import docker
    from testcontainers.community.oracle import OracleDbContainer

    try:
        docker.from_env().ping()
    except docker.errors.DockerException as error:
        pytest.skip(f"--oracle container needs a running Docker engine: {error}")
    password = "Jp" + os.urandom(8).hex()
    with OracleDbContainer(os.environ.get("ORACLE_JP_TEST_IMAGE", ORACLE_IMAGE), oracle_password=password) as container:
        place = f"{container.get_container_host_ip()}:{container.get_exposed_port(1521)}/FREEPDB1"
        numbers = itertools.count(1)

        def new_schema():
            user = f"jp_test_{next(numbers)}"
            with connect(f"system@{place}", password=password) as system:
                system.execute(f'create user {user} identified by "{password}" default tablespace users')
                Script(system).run_file(install.SQL_FOLDER / "grants" / "owner.sql", [user, "users"])
            return f"{user}/{password}@{place}"

        yield new_schema


@pytest.fixture(scope="session")
def oracle_schemas(request):
    """The connect strings of empty schemas, and what to call when none is left. None for the embedded database."""
    choice = request.config.getoption("--oracle")
    if not choice:
        yield None
    elif choice == "container":
        with container_schemas() as new_schema:
            yield [], new_schema
    else:
        with connect(choice) as session:
            if session.rows(OBJECTS):
                pytest.exit(f"{session.name} is not empty, and the tests drop what they find there", returncode=2)
        yield [choice], lambda: pytest.skip("needs a second schema, which only --oracle container can make")


@pytest.fixture(scope="session")
def template_database(tmp_path_factory):
    path = tmp_path_factory.mktemp("template") / "template.duckdb"
    with install.open_installed(path) as session:
        recorded = {name for (name,) in session.rows("select entry_name from jp_install_data")}
        unlisted = [(kind, name) for kind, name in session.rows(OBJECTS) if name not in recorded]
    unlisted = [f"{kind} {name}".lower() for kind, name in unlisted if not name.startswith("JP_INSTALL")]
    assert not unlisted, f"add these names to the lists at the top of sql/objects.sql: {unlisted}"
    return path


def empty_the_schema(target):
    with connect(target) as session:
        install.uninstall(session)
        for kind, name in session.rows(OBJECTS):
            if kind == "JOB":
                session.call("dbms_scheduler.drop_job", f'"{name}"')
            elif not name.startswith("ISEQ$$"):
                session.execute(f'drop {kind} "{name}"' + (" purge" if kind == "TABLE" else ""))


@pytest.fixture(scope="session")
def new_database(request, oracle_schemas, tmp_path_factory):
    """A context manager that gives the target of a fresh database."""

    @contextmanager
    def embedded(installed=True):
        folder = tmp_path_factory.mktemp("db")
        if installed:
            shutil.copy(request.getfixturevalue("template_database"), folder / "test.duckdb")
        yield str(folder / "test.duckdb")
        shutil.rmtree(folder, ignore_errors=True)

    @contextmanager
    def oracle(installed=True):
        free, new_schema = oracle_schemas
        target = free.pop() if free else new_schema()
        try:
            if installed:
                with connect(target) as session:
                    install.install(session)
            yield target
        finally:
            empty_the_schema(target)
            free.append(target)

    return oracle if oracle_schemas else embedded


@pytest.fixture
def db_target(new_database):
    """What to pass as --db or to connect(). Nothing holds it open, so another process may use it."""
    with new_database() as target:
        yield target


@pytest.fixture
def db(db_target):
    """A session on `db_target`."""
    with connect(db_target) as session:
        yield session


@pytest.fixture(scope="module")
def module_db(new_database):
    """A session that the tests of one module share."""
    with new_database() as target, connect(target) as session:
        yield session


@pytest.fixture(scope="module")
def database(module_db):
    """The Python API on `module_db`."""
    return Database(module_db)


@pytest.fixture
def empty_db(new_database):
    """A session on a database without the toolkit."""
    with new_database(installed=False) as target, connect(target) as session:
        yield session


@pytest.fixture(scope="session")
def shared_data():
    """The folder of public data sets, which are not distributed with the project."""
    folder = Path(os.environ.get("ORACLE_JP_TEST_DATA", ROOT.parent / "shared" / "data"))
    if not folder.is_dir():
        pytest.skip("the public data sets are absent; ORACLE_JP_TEST_DATA names their folder")
    return folder
