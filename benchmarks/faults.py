"""A day's work on a library, with petrilens, a Dask worker or Neo4j killed at 50 random moments.

The job runs once undisturbed, which gives each command's duration. Then it runs from an empty graph
with the faults, and each command is given again afterwards, as its user would.

Then come the faults of `start_faults.py` and `cache_faults.py`, which also run alone.
"""

import re
import shutil
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import cache_faults
import start_faults
from commanding import Arguments, Shell
from contents import checksums, differences, graph_contents
from figures import Figure, main
from sabotage import Cluster, Saboteur, Victim

from petrilens.kb.server.connection import Graph
from petrilens.kb.server.managed import ManagedServer
from petrilens.kb.store.annotations import TOLERANCE

SEED = 0
FOLDERS = 5
PHOTOS_A_FOLDER = 12

_KNOWLEDGE = "concepts:\n  pasture walk: {kind: scene, when: [{all: [mammal, grass]}]}\n"
_COMPARED = "Petrilens&!Meta&!Change"
"""Bookkeeping. The steps of `undo` are compared by their relationships."""
_IGNORED = ("stamp", "sidecar_mtime_ns", "inode", "truth")
"""A counter, a clock, the disk's own numbers, and what is compared as a number."""
_TRUTHS = """
MATCH (photo:Petrilens:Photo)-[:HAS_ANNOTATION|HAS_REGION]->(node)
RETURN photo.id, coalesce(node.concept, node.index), coalesce(node.truth, 0)
"""
_HALF_WRITTEN = """
MATCH (photo:Petrilens:Photo)
WHERE NOT ((photo)-[:HAS_FILE]->() AND (photo)-[:HAS_REGION]->() AND (photo)-[:HAS_ANNOTATION]->())
RETURN photo.id
"""
_STILL_STARTING = re.compile("init_import_site|_get_module_details|cli import main")
"""Python prints a traceback for a Ctrl-C that comes before petrilens is loaded."""
_OWN: list[Victim] = ["petrilens"]


@dataclass(frozen=True)
class Step:
    """A command and the kills that it suffers. `anew` gives it work again if it got through."""

    arguments: Arguments
    victims: list[Victim]
    anew: Arguments = ()


def _job(album: Path, knowledge: Path, scheduler: str) -> Iterator[Step]:
    def annotate(folder: str, victims: list[Victim], *options: str) -> Step:
        return Step(("annotate", album / folder, *options), victims, ("--again",))

    first, second, *_ = sorted((album / "0").iterdir())
    yield annotate("0", _OWN * 5)
    yield Step(("teach", "Rex", first, "--instance", "--is-a", "animal"), _OWN * 3)
    yield annotate("1", [*_OWN * 3, "Neo4j"])
    yield Step(("reject", "animal", second), _OWN * 3)
    yield annotate("2", ["a Dask worker"] * 6 + _OWN * 3, "--scheduler", scheduler)
    yield annotate("3", ["Neo4j", *_OWN * 3])
    yield Step(("kb", "import", knowledge), ["Neo4j", *_OWN * 3])
    yield annotate("4", _OWN * 5)
    yield Step(("export", "xmp", "--create"), _OWN * 4)
    (album / "1").rename(album / "moved")
    yield Step(("annotate", album), _OWN * 3)
    yield Step(("forget", album / "2"), _OWN * 3)
    yield Step(("backup", album / "backups" / "library"), [*_OWN * 2, "Neo4j"])


def run(data: Path) -> Iterator[Figure]:
    yield from days_work(data)
    yield from start_faults.run(data)
    yield from cache_faults.run(data)


def days_work(data: Path) -> Iterator[Figure]:
    with tempfile.TemporaryDirectory(prefix="petrilens-") as name:
        shell = Shell(Path(name).resolve() / "library")
        server = ManagedServer(shell.folder)
        try:
            with Cluster.started() as cluster, Graph(server.start(), server) as graph:
                yield from _compare(data, shell, graph, cluster)
        finally:
            server.stop()
        time.sleep(1)  # The guard leaves a moment after the keeper.
        yield Figure("stray processes after `db stop`", len(shell.processes()), most=0)


def _compare(data: Path, shell: Shell, graph: Graph, cluster: Cluster) -> Iterator[Figure]:
    album, knowledge = shell.folder.with_name("album"), shell.folder.with_name("knowledge.yaml")
    knowledge.write_text(_KNOWLEDGE, encoding="utf-8")
    _begin(data, album, shell, graph)
    durations = [_timed(shell, step) for step in _job(album, knowledge, cluster.address)]
    contents, files = graph_contents(graph, _COMPARED, _IGNORED), _files(album)
    truths = _truths(graph)

    _begin(data, album, shell, graph)
    saboteur, half_written = Saboteur(shell, cluster, SEED), 0
    for step, seconds in zip(_job(album, knowledge, cluster.address), durations, strict=True):
        arguments = step.arguments
        for victim in step.victims:
            while not saboteur.strike(victim, arguments, seconds):
                arguments, seconds = step.arguments + step.anew, seconds * 0.8
            half_written += len(graph.read(_HALF_WRITTEN))
        shell.run(*step.arguments)

    yield Figure("kills, by SIGINT and SIGKILL in turn", saboteur.kills.total(), least=50)
    for victim, kills in saboteur.kills.items():
        yield Figure(f"  of {victim}", kills)
    started = [text for text in saboteur.complaints if not _STILL_STARTING.search(text)]
    yield Figure("tracebacks", sum("Traceback" in text for text in started), most=0)
    yield Figure("half-written photos, summed over the kills", half_written, most=0)
    yield Figure("nodes and relationships of the undisturbed run", contents.total())
    differing = differences(contents, graph_contents(graph, _COMPARED, _IGNORED))
    yield Figure("  that differ after the faults", differing, most=0)
    after = _truths(graph)
    moved = sum(abs(truth - after.get(key, 0)) > TOLERANCE for key, truth in truths.items())
    yield Figure(f"  whose truth differs by more than {TOLERANCE:g}", moved, most=0)
    yield Figure("photos and sidecars of the undisturbed run", len(files))
    yield Figure("  that differ after the faults, or are extra", len(files ^ _files(album)), most=0)


def _begin(data: Path, album: Path, shell: Shell, graph: Graph) -> None:
    """An empty library, and the album as it came from the camera."""
    graph.write("MATCH (n) DETACH DELETE n")
    shell.run("status")
    shutil.rmtree(album, ignore_errors=True)
    photos = sorted((data / "animals").rglob("*.jpg"))[::7][: FOLDERS * PHOTOS_A_FOLDER]
    for number, photo in enumerate(photos):
        (folder := album / str(number % FOLDERS)).mkdir(parents=True, exist_ok=True)
        shutil.copy2(photo, folder)


def _timed(shell: Shell, step: Step) -> float:
    start = time.monotonic()
    shell.run(*step.arguments)
    return time.monotonic() - start


def _truths(graph: Graph) -> dict[tuple[str, str | int], float]:
    return {(photo, part): truth for photo, part, truth in graph.stream(_TRUTHS)}


def _files(album: Path) -> set[tuple[Path, str]]:
    """The backup's bytes differ from run to run."""
    return {entry for entry in checksums(album).items() if entry[0].name != "library"}


if __name__ == "__main__":
    main(run, __doc__)
