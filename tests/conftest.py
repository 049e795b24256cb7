"""Fixtures for every test. None of them can reach the user's own server or library."""

import os
import secrets
from contextlib import contextmanager

import pytest
import yaml
from hypothesis import HealthCheck, settings
from repository import ROOT

from petrilens.kb.server.connection import Graph
from petrilens.kb.server.home import Login
from petrilens.kb.server.managed import ManagedServer

pytest_plugins = ["library_fixtures"]

DOWNLOAD_SETTINGS = {"PETRILENS_CACHE", "PETRILENS_MAVEN_MIRROR"}

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=50,
    suppress_health_check=[HealthCheck.too_slow, HealthCheck.function_scoped_fixture],
)
settings.load_profile("seeded")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """A test that is given the test server, or annotated photos, has the marker for that."""
    for item in items:
        if "neo4j_env" in item.fixturenames:
            item.add_marker("server")
        if {"annotated", "album"}.intersection(item.fixturenames):
            item.add_marker("model")


@pytest.fixture(scope="session", autouse=True)
def isolated(tmp_path_factory):
    """Forget the user's settings, but share their downloads. Stop servers that tests started."""
    with pytest.MonkeyPatch.context() as patch:
        for name in set(os.environ) - DOWNLOAD_SETTINGS:
            if name.startswith("PETRILENS_"):
                patch.delenv(name)
        patch.setenv("PETRILENS_LIBRARY", str(tmp_path_factory.mktemp("default-library")))
        patch.setenv("PETRILENS_IDLE_SECONDS", "120")
        yield
    for record in tmp_path_factory.getbasetemp().rglob("neo4j/run.json"):
        ManagedServer(record.parent.parent).stop()


@pytest.fixture(scope="session")
def shared():
    """The folder of public datasets beside the repository."""
    folder = ROOT.parent / "shared"
    if not (folder / "data").is_dir():
        pytest.skip("the public datasets are not in ../shared")
    return folder


def docker_runs():
    import docker

    try:
        return docker.from_env(timeout=5).info()["OSType"] == "linux"
    except docker.errors.DockerException, OSError:
        return False


@contextmanager
def container():
    """The server of docker-compose.yml, with its settings."""
    from testcontainers.community.neo4j import Neo4jContainer

    password = secrets.token_hex(16)
    service = yaml.safe_load((ROOT / "docker-compose.yml").read_bytes())["services"]["neo4j"]
    del service["environment"]["NEO4J_AUTH"]
    with Neo4jContainer(service["image"], password=password).with_envs(
        **service["environment"]
    ) as neo4j:
        yield Login(neo4j.get_connection_url(), "neo4j", password, "neo4j")


@contextmanager
def managed(library):
    server = ManagedServer(library)
    try:
        with Graph(server.start()) as holder:
            holder.read("RETURN 1")  # An open connection keeps the server from idling out.
            yield holder.login
    finally:
        server.stop()


@pytest.fixture(scope="session")
def neo4j_env(isolated, tmp_path_factory):
    """One real Neo4j for the whole run, which PETRILENS_NEO4J_* name from here on."""
    server = container() if docker_runs() else managed(tmp_path_factory.mktemp("server"))
    with server as login, pytest.MonkeyPatch.context() as patch:
        for key in ("uri", "user", "password", "database"):
            patch.setenv(f"PETRILENS_NEO4J_{key.upper()}", getattr(login, key))
        yield login


@pytest.fixture
def graph(neo4j_env):
    """The test server's graph, with no nodes. Constraints and indexes stay."""
    with Graph(neo4j_env) as graph:
        graph.autocommit("MATCH (n) CALL (n) { DETACH DELETE n } IN TRANSACTIONS OF 5000 ROWS")
        yield graph
