"""The commands of docs/scale.md, as typed, but with loopback for each machine's address."""

import os
import re
import shutil
import signal
import socket
import ssl
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import psutil
import pytest
from repository import ROOT

from petrilens.errors import PetrilensError
from petrilens.parallel.runner import Runner

pytestmark = pytest.mark.server

CLIENT = (
    "import sys; from petrilens.parallel.runner import Runner;"
    "print(list(Runner(sys.argv[1]).map(abs, [-2])))"
)


def test_the_documented_cluster_works_and_lets_in_only_its_key(tmp_path, monkeypatch):
    pytest.importorskip("distributed")
    if not (shutil.which("bash") and shutil.which("openssl")):
        pytest.skip("it needs bash and openssl")
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    page = (ROOT / "docs/scale.md").read_text(encoding="utf-8")
    page = page.partition("## Using a Dask cluster")[2].partition("\n## ")[0]
    page = page.replace("scheduler.example", "127.0.0.1").replace("8786", str(port))
    key, settings, commands = re.findall(r"```sh\n(.*?)```", page, re.S)
    scheduler, worker, annotate = commands.splitlines()
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    options = {"env": {**os.environ, "HOME": str(tmp_path), "PATH": path}, "cwd": tmp_path}

    subprocess.run(["bash", "-c", key], check=True, capture_output=True, **options)
    assert (tmp_path / "dask.pem").stat().st_mode & 0o077 == 0
    script = f"{settings}{scheduler} &\n{worker} --host 127.0.0.1 &\nwait"
    cluster = psutil.Popen(["bash", "-c", script], start_new_session=True, **options)
    try:
        address = annotate.split()[-1]
        script = f'{settings}python -c "{CLIENT}" {address}'
        assert subprocess.check_output(["bash", "-c", script], **options).strip() == b"[(-2, 2)]"

        ports = [
            connection.laddr
            for process in cluster.children(recursive=True)
            for connection in process.net_connections()
            if connection.status == psutil.CONN_LISTEN
        ]
        assert {listening.ip for listening in ports} == {"127.0.0.1"}
        keyless = ssl.create_default_context(cafile=tmp_path / "dask.pem")
        keyless.check_hostname = False
        with (
            suppress(ssl.SSLError, ConnectionError),
            keyless.wrap_socket(socket.create_connection(("127.0.0.1", port), 30)) as stranger,
        ):
            assert stranger.recv(1) == b""  # Dask greets those whom it lets in.
        monkeypatch.setattr("petrilens.parallel.cluster.CONNECT_SECONDS", 0.3)
        with pytest.raises(PetrilensError, match="name its key"):
            list(Runner(f"tls://127.0.0.1:{port}").map(abs, [1]))
    finally:
        os.killpg(cluster.pid, signal.SIGKILL)
        cluster.wait()
