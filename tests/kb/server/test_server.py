import os
import shutil
import socket
import time

import pytest
import yaml
from repository import ROOT
from server_processes import are_gone, eventually, pieces, start_elsewhere

from petrilens.errors import DatabaseError, DownloadError
from petrilens.kb.server import jars
from petrilens.kb.server.connection import connect
from petrilens.kb.server.home import Home
from petrilens.kb.server.managed import ManagedServer

[RELEASE] = [
    jar.path.split("/")[3] for jar in jars.locked_jars() if jar.path.startswith("org/neo4j/neo4j/")
]
REPORTING = (
    "client.allow_telemetry",
    "dbms.fleet_manager.enabled",
    "dbms.usage_report.enabled",
    "server.bolt.telemetry.enabled",
    "server.fleet_discovery.enabled",
)


@pytest.mark.server
def test_the_life_of_a_managed_server(library, tmp_path, monkeypatch):
    """One story, since each start of Neo4j takes seconds."""
    home = Home(library / "neo4j")
    assert not ManagedServer(library).status().running
    assert not library.exists()

    # Two commands started together share one server.
    other = start_elsewhere(library)
    graph = connect(library)
    assert other.communicate()[0].decode().strip() == graph.login.uri
    graph.write("CREATE (:Note {text: 'kept'})")

    # It is private.
    first = pieces(home)
    sockets = [c for process in first for c in process.net_connections("inet")]  # TCP and UDP
    ends = {end.ip.removeprefix("::ffff:") for c in sockets for end in (c.laddr, c.raddr) if end}
    assert ends == {"127.0.0.1"}
    assert [(c.type, c.laddr.port) for c in sockets if not c.raddr] == [
        (socket.SOCK_STREAM, home.read_run().port)
    ]
    # Some reports begin only after minutes, so ask for every switch of the kind.
    switches = graph.read(
        "SHOW SETTINGS YIELD name, value WHERE name =~ $kind RETURN name, value",
        kind=".*telemetry|.*(fleet|discovery|telemetry|usage_report).*enabled",
    )
    assert {row["name"]: row["value"] for row in switches} == dict.fromkeys(REPORTING, "false")
    for process in first:
        assert graph.login.password not in repr((process.cmdline(), process.environ()))
    if os.name == "posix":
        assert library.stat().st_mode & 0o777 == 0o700
        assert home.password.stat().st_mode & 0o777 == 0o600
    with pytest.raises(DatabaseError, match="import_from_file_urls"):
        graph.read("LOAD CSV FROM $url AS row RETURN row", url=home.record.as_uri())

    # A copy of the library does not take this server for its own.
    (tmp_path / "copy/neo4j").mkdir(parents=True)
    shutil.copy(home.record, tmp_path / "copy/neo4j")
    assert not ManagedServer(tmp_path / "copy").stop()

    # After a crash and the loss of the password, the same connection finds its data again.
    home.java().kill()
    home.password.unlink()
    eventually(lambda: are_gone(first))
    monkeypatch.setenv("PETRILENS_IDLE_SECONDS", "2")
    assert graph.read("MATCH (n:Note) RETURN n.text AS text") == [{"text": "kept"}]

    # An open connection keeps it up, and without one it stops.
    second = pieces(home)
    time.sleep(3.5)
    assert ManagedServer(library).status().running
    graph.close()
    eventually(lambda: are_gone(second))
    assert not ManagedServer(library).status().running


@pytest.mark.server
def test_java_does_not_outlive_a_killed_keeper(library):
    command = start_elsewhere(library)
    processes = pieces(Home(library / "neo4j"))
    command.kill()
    command.communicate()
    processes[0].kill()
    eventually(lambda: are_gone(processes))


def test_a_library_that_cannot_be_made(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(DatabaseError, match="--library"):
        ManagedServer(tmp_path / "file").start()


def test_no_network(library, tmp_path, monkeypatch, closed_port):
    monkeypatch.setenv("PETRILENS_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv(jars.MIRROR, f"http://127.0.0.1:{closed_port}")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with pytest.raises(DownloadError, match=f"cannot be reached.*{jars.MIRROR}"):
        ManagedServer(library).start()


def test_compose_is_private():
    text = (ROOT / "docker-compose.yml").read_text(encoding="utf-8")
    service = yaml.safe_load(text)["services"]["neo4j"]
    assert service["image"] == f"neo4j:{RELEASE}-community"
    for setting in REPORTING:
        assert (
            service["environment"]["NEO4J_" + setting.replace("_", "__").replace(".", "_")]
            == "false"
        )
    assert all(port.startswith("127.0.0.1:") for port in service["ports"])
    assert "${PETRILENS_NEO4J_PASSWORD:?" in service["environment"]["NEO4J_AUTH"]


def test_a_full_disk_is_named_before_java_starts(library, monkeypatch):
    monkeypatch.setattr("petrilens.kb.server.managed.LEAST_FREE_BYTES", 2**70)
    with pytest.raises(DatabaseError, match="is full"):
        ManagedServer(library).start()
    assert not ManagedServer(library).status().running
