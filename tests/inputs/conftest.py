import socket

import pytest


@pytest.fixture(autouse=True)
def own_ports(monkeypatch, tmp_path):
    """Keeps bad input inside the test's folder, and from every address but the loopback ports added to this set."""
    ports = {0}  # To listen on any free one.
    look_up, connect = socket.getaddrinfo, socket.socket.connect

    def check(host, port):
        if host != "127.0.0.1" or port not in ports:
            raise socket.gaierror(socket.EAI_NONAME, "Name or service not known")

    monkeypatch.setattr(socket, "getaddrinfo", lambda *where, **how: check(*where[:2]) or look_up(*where, **how))
    monkeypatch.setattr(socket.socket, "connect", lambda self, where: check(*where[:2]) or connect(self, where))
    for name in ("USER", "PASSWORD", "WALLET", "WALLET_PASSWORD"):
        monkeypatch.delenv(f"ORACLE_JP_{name}", raising=False)
    monkeypatch.chdir(tmp_path)
    return ports
