"""Every command once, on files from cameras and editors, in a database that is shared.

After each command the photos and the other nodes of the database must be as they were. Then the
library is backed up and restored: from the user's own server to a managed one, and back.
"""

import json
import shutil
import tempfile
import urllib.request
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from commanding import Arguments, Shell
from contents import checksums, differences, graph_contents
from figures import Figure, main

from petrilens.kb.server.connection import Graph
from petrilens.kb.server.managed import ManagedServer

_NO_IMAGES = {"", ".json", ".rst", ".txt", ".xml", ".xmp", ".yaml"}
_GIRAFFE = "yolo-seg/images/train/000000000025.jpg"
_PORTRAIT = "formats/hopper.avif"
_QUERIES = ("animal", "not person", "Grace", "sky above grass", '"a red kite"', "tree taken:2008")
_KNOWLEDGE = "concepts:\n  savanna walk: {kind: scene, when: [{all: [zebra, grass]}]}\n"
_FOREIGN = """
CREATE (cat:Concept {name: 'cat'})-[:IS_A {truth: 0.5}]->(:Concept {name: 'animal'}),
  (photo:Photo {id: 'theirs', missing: true, paths: ['/gone.jpg']}),
  (photo)-[:HAS_ANNOTATION]->(:Annotation {concept: 'giraffe', truth: 1.0})-[:OF]->(cat),
  (photo)-[:HAS_FILE]->(:File {path: '/gone.jpg', missing: true}),
  (photo)-[:HAS_REGION]->(:Region), (photo)-[:HAS_CORRECTION]->(:Correction {about: 'cat'}),
  (:Meta {format: 99}), (:Change), (:Transition), (:Value), (:Training), (:Snapshot), ()
"""


class _Watched:
    """Runs commands, and counts those after which a photo or a foreign node had changed."""

    def __init__(self, shell: Shell, graph: Graph, album: Path) -> None:
        self.shell, self.graph, self.album = shell, graph, album
        self._photos = {
            path: checksum for path, checksum in checksums(album).items() if path.suffix != ".xmp"
        }
        self._foreign = graph_contents(graph, "!Petrilens")
        self.commands = self.harmed_photos = self.harmed_nodes = 0

    def run(self, *arguments: str | Path) -> list[Any]:
        rows = self.shell.run(*arguments)
        self.commands += 1
        self.harmed_photos += not self._photos.items() <= checksums(self.album).items()
        self.harmed_nodes += graph_contents(self.graph, "!Petrilens") != self._foreign
        return rows


def run(data: Path) -> Iterator[Figure]:
    with tempfile.TemporaryDirectory(prefix="petrilens-") as name:
        scratch = Path(name).resolve()
        album = shutil.copytree(data.parent / "files", scratch / "album", copy_function=_writable)
        server, managed = ManagedServer(scratch / "own"), Shell(scratch / "managed")
        try:
            with Graph(server.start()) as graph:
                graph.write(_FOREIGN)
                own = _Watched(Shell.on_server(scratch / "library", graph.login), graph, album)
                yield from _annotation(own)
                for arguments in _commands(album, scratch):
                    own.run(*arguments)
                yield from _backups(own, managed, scratch / "backup")
                _pages(managed)
        finally:
            server.stop()
            ManagedServer(managed.folder).stop()
        yield Figure("commands run", own.commands)
        yield Figure("commands after which a photo had changed", own.harmed_photos, most=0)
        yield Figure("commands after which a foreign node had changed", own.harmed_nodes, most=0)


def _writable(source: str, target: str) -> None:
    """Copy a file so that it can be written to, as a read-only photo would prove nothing."""
    Path(target).write_bytes(Path(source).read_bytes())


def _annotation(own: _Watched) -> Iterator[Figure]:
    files = filter(Path.is_file, own.album.rglob("*"))
    images = {str(path) for path in files if path.suffix not in _NO_IMAGES}
    [done] = own.run("annotate", own.album)
    query = "MATCH (photo:Petrilens:Photo) WHERE (photo)-[:HAS_ANNOTATION]->() RETURN photo.paths"
    annotated = {path for row in own.run("cypher", query) for path in row["photo.paths"]}
    reasons = {one["path"] for one in done["skipped"] if one["reason"]}
    yield Figure("image files from cameras, editors and labelling tools", len(images))
    yield Figure("  annotated", len(images & annotated))
    yield Figure("  skipped with a reason", len(images & reasons))
    yield Figure("  neither", len(images - annotated - reasons), most=0)


def _commands(album: Path, scratch: Path) -> Iterator[Arguments]:
    giraffe, dataset = album / _GIRAFFE, album / "labelme" / "instance_segmentation"
    (scratch / "knowledge.yaml").write_text(_KNOWLEDGE, encoding="utf-8")
    (leaving := album / "leaving.jpg").write_bytes(giraffe.read_bytes() + b"\0")
    yield "annotate", album, "--exclude", "private"
    leaving.unlink()
    yield "prune", "--yes"
    yield "search", "giraffe", "--copy-to", album / "camera"
    yield "show", giraffe, "--overlay", album / "overlay.png"
    yield "teach", "Grace", album / _PORTRAIT, "--instance", "--is-a", "person"
    yield "reject", "grass", giraffe
    yield "confirm", "zebra", giraffe
    yield ("undo",)
    yield "kb", "import", scratch / "knowledge.yaml"
    yield "kb", "export", album / "knowledge.yaml"
    yield "kb", "check"
    yield "kb", "describe", "penguin"
    yield "kb", "relate", "lion", "tiger"
    yield "load", dataset / "data_annotated", "--name", "outlines"
    yield "unload", "outlines"
    yield "evaluate", dataset / "data_annotated", "--report", scratch / "report"
    yield ("infer",)
    yield "export", "xmp", "--create"
    yield "export", "xmp", "--style", "lightroom", "--min-truth", "0.3"
    yield "export", "csv", album / "annotations.csv"
    yield "export", "coco", album / "regions.json", "--query", "animal"
    yield "export", "masks", album / "formats", "--query", "in:formats"
    yield "forget", album / "pngsuite"
    yield ("status",)


def _answers(shell: Shell | _Watched, album: Path) -> list[Any]:
    giraffe, portrait = album / _GIRAFFE, album / _PORTRAIT
    return [
        *(shell.run("search", query, "--min-truth", "0") for query in _QUERIES),
        *(shell.run("show", photo, "--min-truth", "0") for photo in (giraffe, portrait)),
        *(shell.run("explain", giraffe, concept) for concept in ("animal", "grass")),
        shell.run("explain", portrait, "person"),
    ]


def _backups(own: _Watched, managed: Shell, file: Path) -> Iterator[Figure]:
    answers, contents = _answers(own, own.album), graph_contents(own.graph, "Petrilens&!Meta")
    own.run("backup", file)
    managed.run("restore", file)
    differing = sum(a != b for a, b in zip(answers, _answers(managed, own.album), strict=True))
    yield Figure("answers that differ after a restore into a managed server", differing, most=0)
    managed.run("backup", file)
    own.graph.write("MATCH (n:Petrilens) DETACH DELETE n")
    own.run("restore", file)
    differing = differences(contents, graph_contents(own.graph, "Petrilens&!Meta"))
    yield Figure("nodes and relationships that differ after a restore back", differing, most=0)


def _pages(managed: Shell) -> None:
    [browser] = managed.run("browser")
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    direct.open(browser["url"]).close()
    with managed.start("serve") as serving:
        try:
            direct.open(json.loads(next(serving.stdout or iter(())))["url"]).close()
        finally:
            serving.terminate()
    for action in ("start", "status", "stop"):
        managed.run("db", action)


if __name__ == "__main__":
    main(run, __doc__)
