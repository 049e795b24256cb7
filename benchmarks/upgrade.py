"""Libraries and a backup that the first release made, opened by today's with the photos absent.

Its server was stopped, was killed in the middle of writing, or still runs. That server is also used
as a Neo4j 5.26 of the user's own.
"""

import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import count
from pathlib import Path

import first_release
from commanding import Shell
from contents import differences, graph_contents
from figures import Figure, main

from petrilens.errors import DatabaseError
from petrilens.kb.server.connection import Graph
from petrilens.kb.store.annotations import TOLERANCE

QUERIES = ("animal", "zebra", "Leo", "snow", "animal without lion", '"a striped animal"')
UNDONE = ["reject", "confirm", "teach"]

type Results = dict[tuple[str, str], float]


def run(data: Path) -> Iterator[Figure]:
    with tempfile.TemporaryDirectory(prefix="petrilens-") as name:
        scratch = Path(name).resolve()
        try:
            yield from _upgrades(first_release.install(scratch), data)
        finally:
            for home in scratch.glob("*/neo4j"):
                Shell(home.parent).kill_everything()


def _upgrades(old: Shell, data: Path) -> Iterator[Figure]:
    backup, cache = old.folder.with_name("backup"), Path(old.variables["PETRILENS_CACHE"])
    first_release.fill(old, data)
    old.run("backup", backup)
    results = _results(old)
    with Graph(first_release.login(old)) as graph:
        contents = graph_contents(graph, "Petrilens")
    yield Figure("nodes and relationships of the first release's library", contents.total())
    yield Figure(f"its results for {len(QUERIES)} queries", len(results), least=1)
    old.run("db", "stop")
    stopped = first_release.copied(old, "stopped")
    acknowledged = kill_while_writing(old)
    killed = first_release.copied(old, "killed")

    own = replace(old, folder=old.folder.with_name("own"))
    on_own = Shell.on_server(own.folder.with_name("client"), first_release.login(own))
    on_own.run("restore", backup)
    yield from _compare("the backup, on a Neo4j 5.26 of the user's own", on_own, results)
    own.run("db", "stop")

    old.run("db", "start")
    for state, library in {"stopped": stopped, "killed": killed, "running": old}.items():
        new = first_release.today(old, library.folder)
        with Graph(first_release.login(new)) as graph:
            lost = differences(contents, graph_contents(graph, "Petrilens"))
            yield Figure(f"server {state}: nodes and relationships that differ", lost, most=0)
            if library is killed:
                lacking = max(acknowledged - count_notes(graph), 0)
                yield Figure(f"  of its last {acknowledged} commits, those lost", lacking, most=0)
        yield from _compare(f"server {state}", new, results)
        spare = len(list(cache.glob("neo4j-*"))) - 1
        if library is old:
            yield Figure("  downloads of the earlier Neo4j that are left", spare, most=0)
        else:
            yield Figure("  downloads kept for the earlier server that still runs", spare, least=1)
        new.run("db", "stop")

    restored = first_release.today(old, old.folder.with_name("restored"))
    restored.run("restore", backup)
    yield from _compare("the backup", restored, results)


def kill_while_writing(shell: Shell) -> int:
    """Kill the server amid a stream of commits. Returns how many it had acknowledged."""
    acknowledged = [0]

    def write(graph: Graph) -> None:
        with suppress(DatabaseError):
            for number in count(1):
                graph.write("UNWIND range(1, 50) AS n CREATE (:Note {number: $k})", k=number)
                acknowledged.append(number)

    with Graph(first_release.login(shell)) as graph:
        (writer := threading.Thread(target=write, args=(graph,))).start()
        while writer.is_alive() and len(acknowledged) < 100:
            time.sleep(0.01)
        shell.kill_everything()
        writer.join()
    return acknowledged[-1]


def count_notes(graph: Graph) -> int:
    """How many of the commits of `kill_while_writing` the graph holds."""
    return int(graph.read("MATCH (note:Note) RETURN count(DISTINCT note.number) AS n")[0]["n"])


def _compare(name: str, new: Shell, before: Results) -> Iterator[Figure]:
    after = _results(new)
    yield Figure(f"{name}: results gained or lost", len(before.keys() ^ after.keys()), most=0)
    moved = max((abs(before[key] - after[key]) for key in before.keys() & after.keys()), default=0)
    yield Figure("  largest change of a truth", float(moved), most=TOLERANCE)
    yield Figure("  trainings", len(new.run("status")[0]["trainings"]), least=1)
    undone = sum(new.run("undo")[0]["action"] == action for action in UNDONE)
    yield Figure("  steps that `undo` took back, in order", undone, least=len(UNDONE))


def _results(shell: Shell) -> Results:
    return {
        (query, row["id"]): row["truth"] for query in QUERIES for row in shell.run("search", query)
    }


if __name__ == "__main__":
    main(run, __doc__)
