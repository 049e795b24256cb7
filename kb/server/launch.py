"""Configure Neo4j and start its Java process."""

import hashlib
import secrets
import shutil
import socket
import subprocess
from importlib.resources import files
from pathlib import Path

from petrilens.kb.server.home import HOST, MAIN_CLASS, USER, Home, write_private
from petrilens.kb.server.java import run_java

_HASH_ROUNDS = 1024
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
    "--add-opens=java.base/java.nio=ALL-UNNAMED",
    "--add-opens=java.base/java.io=ALL-UNNAMED",
    "--add-opens=java.base/sun.nio.ch=ALL-UNNAMED",
    "-Dio.netty.tryReflectionSetAccessible=true",
    "-Djava.awt.headless=true",
)


def launch(home: Home, jars: Path, *flags: str) -> tuple[subprocess.Popen[bytes], int]:
    """Start Neo4j on a free port."""
    if not home.password.exists():
        _set_password(home)
    port = _free_port()
    settings = (files("petrilens.kb.server") / "neo4j.conf").read_text(encoding="utf-8")
    write_private(home.folder / "neo4j.conf", settings.format(port=port))
    # The empty path is the working folder: Java on Windows garbles some letters in arguments.
    arguments = ["--home-dir", "", "--config-dir", "", "--console-mode"]
    return run_java(jars, [*_FLAGS, *flags, MAIN_CLASS, *arguments], home.folder), port


def _free_port() -> int:
    with socket.create_server((HOST, 0)) as probe:
        return int(probe.getsockname()[1])


def _set_password(home: Home) -> None:
    """Write the `auth.ini` that `neo4j-admin` would, which takes passwords on its command line.

    Neo4j reads that file when it creates its `system` database, which holds the login and no
    photo. Dropping that database is therefore how a lost password is replaced.
    """
    data = home.folder / "data"
    for part in ("databases", "transactions"):
        shutil.rmtree(data / part / "system", ignore_errors=True)
    password, salt = secrets.token_hex(24), secrets.token_bytes(32)
    digest = salt + password.encode()
    for _ in range(_HASH_ROUNDS):
        digest = hashlib.sha256(digest).digest()
    (data / "dbms").mkdir(parents=True, exist_ok=True)
    credential = f"SHA-256,{digest.hex().upper()},{salt.hex().upper()},{_HASH_ROUNDS}"
    write_private(data / "dbms" / "auth.ini", f"{USER}:{credential}:\n")
    write_private(home.password, password)
