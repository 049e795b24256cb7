"""The command line as a user runs it: a process for each command, on a scratch library."""

import json
import os
import subprocess
import sys
import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import psutil

from petrilens.kb.server.home import Login

type Arguments = tuple[str | Path, ...]

_LIBRARY = "PETRILENS_LIBRARY"


@dataclass(frozen=True)
class Shell:
    """Runs `petrilens` on the library in `folder`, with further `variables` set."""

    folder: Path
    variables: Mapping[str, str] = field(default_factory=dict)
    python: str = sys.executable

    @classmethod
    def on_server(cls, folder: Path, login: Login) -> Shell:
        """As for a Neo4j of the user's own."""
        variables = {"PETRILENS_NEO4J_URI": login.uri, "PETRILENS_NEO4J_PASSWORD": login.password}
        return cls(folder, variables)

    def start(self, *arguments: str | Path) -> subprocess.Popen[str]:
        return subprocess.Popen(
            [self.python, "-m", "petrilens", "--json", *arguments],
            env={**os.environ, _LIBRARY: str(self.folder), **self.variables},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
        )

    def run(self, *arguments: str | Path) -> list[Any]:
        """The rows of a command that must succeed."""
        process = self.start(*arguments)
        out, err = process.communicate()
        if process.returncode:
            raise RuntimeError(f"petrilens {' '.join(map(str, arguments))} failed: {err}")
        return [json.loads(line) for line in out.splitlines()]

    def kill_everything(self) -> None:
        """Kill its commands and their servers at once, as a power cut would."""
        while processes := self.processes():
            for process in processes:
                with suppress(psutil.NoSuchProcess):
                    process.kill()
            time.sleep(0.05)

    def processes(self) -> list[psutil.Process]:
        """Those that still run of all that its commands started, or that work in its folder."""
        return [
            process
            for process in psutil.process_iter(["environ", "cwd"])
            if (process.info["environ"] or {}).get(_LIBRARY) == str(self.folder)
            or Path(process.info["cwd"] or "").is_relative_to(self.folder)
        ]
