"""Acts at a chosen step of a call: a statement that DuckDB is given, or a packet on the wire."""

import socket
import threading
from contextlib import contextmanager, suppress
from unittest import mock

import duckdb


class Tripwire:
    def __init__(self):
        self.arm(None, None)

    def arm(self, at, action):
        """Counts steps from 0 again, and calls `action` just before step `at`."""
        self.steps, self._at, self._action, self.has_tripped = 0, at, action, False

    def disarm(self):
        self._at = None

    def step(self):
        self.steps += 1
        if self.steps - 1 == self._at:
            self.has_tripped = True
            self._action()


class _Engine:
    def __init__(self, engine, tripwire):
        self._engine, self._tripwire = engine, tripwire

    def cursor(self):
        return _Engine(self._engine.cursor(), self._tripwire)

    def __getattr__(self, name):
        if name in ("execute", "sql", "commit"):
            self._tripwire.step()
        return getattr(self._engine, name)


@contextmanager
def on_statements():
    """A tripwire in each embedded database that is opened in the block."""
    tripwire, connect = Tripwire(), duckdb.connect
    with mock.patch("duckdb.connect", lambda *given, **named: _Engine(connect(*given, **named), tripwire)):
        yield tripwire


@contextmanager
def on_packets(place):
    """A relay for one connection to a loopback server, and its tripwire. An OSError from that drops the connection."""
    address, service = place.split("/")
    host, port = address.split(":")
    tripwire = Tripwire()

    def pass_on(source, target):
        with suppress(OSError):
            while packet := source.recv(1 << 20):
                tripwire.step()
                target.sendall(packet)
        for end in (source, target):
            with suppress(OSError):
                end.shutdown(socket.SHUT_RDWR)

    def relay():
        with listener.accept()[0] as client, socket.create_connection((host, port)) as server:
            threading.Thread(target=pass_on, args=(server, client), daemon=True).start()
            pass_on(client, server)

    with socket.create_server((host, 0)) as listener:
        threading.Thread(target=relay, daemon=True).start()
        yield f"{host}:{listener.getsockname()[1]}/{service}", tripwire
