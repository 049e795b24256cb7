"""Running a benchmark in a Linux namespace of its own. It needs no privileges."""

import inspect
import json
import runpy
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path

from figures import Benchmark, Figure


def unshared(namespace: str, benchmark: Benchmark, data: Path) -> Iterator[Figure]:
    """Yield the figures of a benchmark that runs in a new namespace.

    `namespace` is an option of `unshare`, and `benchmark` a function at its file's top level.
    """
    where = [inspect.getfile(benchmark), benchmark.__name__]
    command = ["unshare", namespace, "--map-root-user", sys.executable, __file__, *where, str(data)]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as child:
        yield from (Figure(**json.loads(line)) for line in child.stdout or ())
    if child.returncode:
        raise subprocess.CalledProcessError(child.returncode, command)


if __name__ == "__main__":
    file, function, folder = sys.argv[1:]
    for figure in runpy.run_path(file)[function](Path(folder)):
        print(json.dumps(asdict(figure)), flush=True)
