"""The library as a whole: its state, its concepts, its backup and its restore."""

import os
import stat
import sys
from collections import defaultdict
from contextlib import suppress
from pathlib import Path

from petrilens.atomic import write_atomically
from petrilens.errors import PetrilensError
from petrilens.inferring import dormant_corrections, waiting
from petrilens.kb.check import Problem, check
from petrilens.kb.knowledge import Training
from petrilens.kb.store import annotations, copying, meta, photos
from petrilens.kb.store.corrections import count_corrections
from petrilens.kb.store.running import Transaction
from petrilens.presence import check_presence
from petrilens.results import ConceptSummary, Status
from petrilens.workspace import Workspace


def status(workspace: Workspace, check_files: bool) -> Status:
    graph = workspace.graph
    if check_files:
        check_presence(graph)
    knowledge, state = workspace.knowledge(), graph.transact(meta.peek)
    corrections = graph.transact(count_corrections)
    return Status(
        photos=photos.count_photos(graph),
        missing=len(photos.missing_ids(graph)),
        concepts=len(knowledge.concepts),
        corrections=sum(corrections.values()),
        dormant={name: n for name, n in corrections.items() if name not in knowledge.concepts},
        trainings=tuple(training.name for training in knowledge.of(Training)),
        exclude=state.exclude,
        library=workspace.folder,
        server=graph.login.uri,
        format=state.format,
    )


def concepts(workspace: Workspace, min_truth: float) -> list[ConceptSummary]:
    knowledge = workspace.knowledge()
    counts = annotations.photo_counts(workspace.graph, min_truth)
    parents = defaultdict(list)
    for link in knowledge.relations("is_a"):
        parents[link.subject].append(link.object)
    return [
        ConceptSummary(
            name, one.kind, one.synonyms, tuple(parents[name]), one.origin, counts.get(name, 0)
        )
        for name, one in knowledge.concepts.items()
        if one.kind != "attribute"
    ]


def problems(workspace: Workspace) -> list[Problem]:
    """Those of the knowledge, and the corrections whose concept was deleted."""
    dormant = dormant_corrections(workspace).items()
    return [*check(workspace.knowledge()), *(Problem("dangling", waiting(*one)) for one in dormant)]


def backup(workspace: Workspace, path: Path) -> int:
    """Returns the number of photos."""
    count = photos.count_photos(workspace.graph)
    if not count and path.is_file() and path.stat().st_size:
        raise PetrilensError(
            f"{path} exists, and this library has no photos to put in its place. "
            "Name a new file, or run `petrilens restore` if you meant that."
        )

    def write(tx: Transaction) -> None:
        with write_atomically(path) as file:
            if sys.platform != "win32" and stat.S_ISREG(os.fstat(file.fileno()).st_mode):
                with suppress(PermissionError):  # A memory card has no modes.
                    os.fchmod(file.fileno(), 0o600)
            copying.dump(tx, file, workspace.progress)

    workspace.graph.transact(write)
    return count


def restore(workspace: Workspace, path: Path) -> int:
    """Returns the number of photos."""
    workspace.progress("Checking the backup", 0, None)
    copying.check_backup(path)
    workspace.progress("Checking the backup", 1, 1)
    workspace.created()
    with workspace.lock("prepare"):
        copying.restore(workspace.graph, path, workspace.progress)
    return photos.count_photos(workspace.ready().graph)
