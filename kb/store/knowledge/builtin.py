"""Keeping the built-in knowledge in the graph up to date."""

from petrilens.kb.knowledge import Knowledge
from petrilens.kb.revisions import merge_builtin
from petrilens.kb.store import meta
from petrilens.kb.store.corrections import count_corrections
from petrilens.kb.store.knowledge.differences import apply
from petrilens.kb.store.knowledge.packing import pack, unpack
from petrilens.kb.store.knowledge.reading import pull
from petrilens.kb.store.transactions import Transaction, column, run


def snapshot(tx: Transaction) -> Knowledge:
    """The built-in knowledge as last installed. Where the graph differs, the user made it so."""
    return unpack(next(iter(column(tx, "knowledge/snapshot")), None))


def install_builtin(
    tx: Transaction, builtin: Knowledge, digest: str, *, infer: bool = True
) -> None:
    """Merge a release's built-in knowledge into the graph, unless it has this `digest`.

    Without `infer`, the photos keep their annotations.
    """
    if meta.lock(tx).builtin == digest:
        return
    ours = pull(tx)
    merged = merge_builtin(snapshot(tx), builtin, ours, count_corrections(tx))
    apply(tx, ours, merged)
    run(tx, "knowledge/put_snapshot", items=pack(builtin))
    meta.update(tx, builtin=digest)
    if merged != ours:
        meta.mark_stale(tx, everything=infer and any(column(tx, "photos/ids", after="", limit=1)))
