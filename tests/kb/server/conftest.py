import socket

import pytest

from petrilens.kb.server.managed import ManagedServer


@pytest.fixture
def library(tmp_path, monkeypatch):
    """The folder of a library with a managed server."""
    monkeypatch.delenv("PETRILENS_NEO4J_URI", raising=False)
    folder = tmp_path / "Zoë's 100% 写真 (new)"
    yield folder
    ManagedServer(folder).stop()


@pytest.fixture
def closed_port():
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        yield reserved.getsockname()[1]
