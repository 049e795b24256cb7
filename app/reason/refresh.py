"""Reasoning again from the stored records: about every photo, or those that a change can reach."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import batched

from filelock import Timeout

from petrilens.errors import PetrilensError
from petrilens.kb.store import annotations, corrections, meta, photos
from petrilens.kb.store.meta import Stale
from petrilens.kb.store.transactions import Transaction
from petrilens.parallel.runner import Runner
from petrilens.results import Inferred
from petrilens.workspace import Workspace

_PHOTOS_A_TRANSACTION = 200
_LEAST_PAGES, _SMALLEST_PAGE = 4, 16
_TASK = "Reasoning"

_NEGLIGIBLE_CHANGE = 0.002
"""One concept moves most other truths of a photo by less than this, which is not worth a write."""


def infer(workspace: Workspace) -> Inferred:
    """Reason again about every photo, and return the counts."""

    def start(tx: Transaction) -> None:
        meta.mark_stale(tx, everything=True)
        corrections.follow_renames(tx)
        corrections.attach(tx)

    workspace.graph.transact(start)
    changed = refresh(workspace)
    for concept, count in dormant_corrections(workspace).items():
        workspace.warn(waiting(concept, count))
    return Inferred(photos.count_photos(workspace.graph), changed)


def dormant_corrections(workspace: Workspace) -> dict[str, int]:
    """How many corrections wait for each concept that was deleted."""
    counts = workspace.graph.transact(corrections.count_corrections)
    known = workspace.knowledge().concepts if counts else {}
    return {concept: count for concept, count in counts.items() if concept not in known}


def waiting(concept: str, corrections: int) -> str:
    """The warning that a deleted concept still has corrections."""
    return (
        f"'{concept}' is no longer a concept. Its corrections ({corrections}) are kept, and count "
        "again once a concept has that name."
    )


def refresh(workspace: Workspace) -> int:
    """Infer again what Meta records as stale, and return how many photos changed."""
    with refreshing(workspace) as run:
        return run()


@contextmanager
def refreshing(workspace: Workspace) -> Iterator[Callable[[], int]]:
    """Gives a function that refreshes, and meanwhile keeps other commands from doing so."""
    with workspace.lock("settle"):
        yield lambda: _refresh(workspace)


def refresh_if_abandoned(workspace: Workspace) -> None:
    """Finish what a killed command began. A command that is still at it is left to it."""
    try:
        with workspace.lock("settle").acquire(timeout=0):
            _refresh(workspace)
    except Timeout:
        workspace.warn("Another command is still applying a change, so results may be behind.")
    except PetrilensError as error:  # It must not stand in the way of `undo`, or of a backup.
        workspace.warn(f"The last change is not yet applied to all photos: {error}")


def _refresh(workspace: Workspace) -> int:
    graph, changed = workspace.graph, 0
    while (state := graph.transact(meta.peek)).stale:
        if photos.count_photos(graph):
            changed += _sweep(workspace, state.stale)
        graph.transact(lambda tx: meta.mark_fresh(tx, state.revision))
    return changed


def _sweep(workspace: Workspace, stale: Stale) -> int:
    from petrilens.reason.annotator import Annotator  # An empty library needs no reasoner.
    from petrilens.reason.reach import reached, recognised

    graph, annotator = workspace.graph, Annotator(workspace)
    reasoning = annotator.reasoning()

    def annotate(ids: Sequence[str], tolerance: float = annotations.TOLERANCE) -> int:
        return annotator.transact(lambda tx: annotator.annotate(tx, ids, tolerance=tolerance))

    changed = sum(map(annotate, batched(sorted(stale.photos), _PHOTOS_A_TRANSACTION)))
    if stale.everything:
        return changed + _over(
            workspace, annotate, photos.all_ids(graph), photos.count_photos(graph)
        )
    sure = reached(workspace, reasoning, stale) - stale.photos
    anywhere = recognised(reasoning, stale.concepts)

    def annotate_reached(ids: Sequence[str]) -> int:
        seen, others = [], [photo for photo in ids if photo not in sure]
        if others:
            seen = annotator.transact(lambda tx: annotator.affected(tx, others, anywhere))
        return annotate([*sure.intersection(ids), *seen], _NEGLIGIBLE_CHANGE)

    ids = photos.all_ids(graph) if anywhere else sorted(sure)
    total = photos.count_photos(graph) if anywhere else len(sure)
    return changed + _over(workspace, annotate_reached, ids, total)


def _over(
    workspace: Workspace, work: Callable[[Sequence[str]], int], ids: Iterable[str], total: int
) -> int:
    """The sum of `work` over pages of ids. Neo4j reads one page while another is reasoned about."""
    done = changed = 0
    size = min(max(total // _LEAST_PAGES, _SMALLEST_PAGE), _PHOTOS_A_TRANSACTION)
    workspace.progress(_TASK, 0, total)
    for page, result in Runner().map(work, batched(ids, size)):
        if isinstance(result, Exception):
            raise result
        done, changed = done + len(page), changed + result
        workspace.progress(_TASK, done, max(total, done))
    return changed
