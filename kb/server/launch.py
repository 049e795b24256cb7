"""Configure Neo4j and start its Java process."""

import socket
import subprocess
from importlib.resources import files
from pathlib import Path

from petrilens.kb.server.home import HOST, SERVER_FLAG, Home, write_private
from petrilens.kb.server.java import run_java

_MAIN_CLASS = "org.neo4j.server.Neo4jCommunity"
_FLAGS = (
    "-Xms320m",
    "-Xmn192m",
    "-XX:+ExitOnOutOfMemoryError",
    # At its defaults, Java's optimising compiler takes seconds of CPU from the first photos. Much
    # higher thresholds than these keep searches slow for too long.
    "-XX:Tier4InvocationThreshold=50000",
    "-XX:Tier4MinInvocationThreshold=6000",
    "-XX:Tier4CompileThreshold=150000",
    "-XX:Tier4BackEdgeThreshold=100000",
    "-Dio.netty.tryReflectionSetAccessible=true",
    "-Djava.awt.headless=true",
)


def launch(home: Home, jars: Path, *flags: str) -> tuple[subprocess.Popen[bytes], int]:
    """The process of a Neo4j that is starting, and its port."""
    port = _free_port()
    settings = (files("petrilens.kb.server") / "neo4j.conf").read_text(encoding="utf-8")
    write_private(home.folder / "neo4j.conf", settings.format(port=port))
    # The empty path is the working folder: Java on Windows garbles some letters in arguments.
    arguments = ["--home-dir", "", "--config-dir", "", SERVER_FLAG]
    return run_java(jars, [*_FLAGS, *flags, _MAIN_CLASS, *arguments], home.folder), port


def _free_port() -> int:
    with socket.create_server((HOST, 0)) as probe:
        return int(probe.getsockname()[1])
