"""Every process killed at once during a library's first start, and during its upgrade.

The moments are spread over the time that an undisturbed command takes. The library to upgrade is
one of the first release, whose server was killed in the middle of writing.
"""

import random
import shutil
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from subprocess import TimeoutExpired

import first_release
from commanding import Shell
from contents import differences, graph_contents
from figures import Figure, main
from upgrade import kill_while_writing

from petrilens.kb.server.connection import Graph

SEED = 0
KILLS = 6

_COMPARED = "!Meta"
_IGNORED = ("stamp", "truth")
"""A counter, and what an interrupted inference may leave within its tolerance."""


def run(data: Path) -> Iterator[Figure]:
    with tempfile.TemporaryDirectory(prefix="petrilens-") as name:
        scratch = Path(name).resolve()
        old = first_release.install(scratch)
        new = first_release.today(old, scratch / "new")
        try:
            yield from _kills("first start", new, lambda: None)
            first_release.fill(old, data)
            kill_while_writing(old)
            yield from _kills("upgrade", new, lambda: shutil.copytree(old.folder, new.folder))
        finally:
            old.kill_everything()
            new.kill_everything()


def _kills(phase: str, shell: Shell, begin: Callable[[], object]) -> Iterator[Figure]:
    def reset() -> None:
        shell.kill_everything()
        shutil.rmtree(shell.folder, ignore_errors=True)
        begin()

    def contents() -> Counter[str]:
        with Graph(first_release.login(shell)) as graph:
            return graph_contents(graph, _COMPARED, _IGNORED)

    reset()
    start = time.monotonic()
    shell.run("status")
    seconds, undisturbed = time.monotonic() - start, contents()
    chance, kills, failures, tracebacks, differing = random.Random(SEED), 0, 0, 0, 0
    for part in range(KILLS):
        reset()
        command = shell.start("status")
        with suppress(TimeoutExpired):
            command.wait((part + chance.random()) / KILLS * seconds)
        kills += command.poll() is None
        shell.kill_everything()
        again = shell.start("status")
        tracebacks += "Traceback" in command.communicate()[1] + again.communicate()[1]
        failures += again.returncode != 0
        differing += 0 if again.returncode else differences(undisturbed, contents())
    yield Figure(f"kills of every process during a library's {phase}", kills, least=KILLS - 1)
    yield Figure("  next commands that failed", failures, most=0)
    yield Figure("  tracebacks", tracebacks, most=0)
    yield Figure(
        f"  of {undisturbed.total()} nodes and relationships, those that differ", differing, most=0
    )


if __name__ == "__main__":
    main(run, __doc__)
