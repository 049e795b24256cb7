"""The user's changes: each is committed with its undo, then carried to the photos."""

from collections.abc import Callable
from contextlib import suppress

from petrilens.errors import PetrilensError
from petrilens.kb.knowledge import Concept, Knowledge
from petrilens.kb.revisions import closed, reverted
from petrilens.kb.store import journal, meta
from petrilens.kb.store.corrections import Verdicts, put_corrections
from petrilens.kb.store.journal import Entry
from petrilens.kb.store.knowledge.differences import apply, difference
from petrilens.kb.store.knowledge.reading import pull
from petrilens.kb.store.meta import ConflictError
from petrilens.kb.store.transactions import Transaction
from petrilens.reason.refresh import refresh
from petrilens.results import Changed
from petrilens.workspace import Workspace

type Edit = Callable[[Knowledge], Knowledge]


def change(
    workspace: Workspace,
    action: str,
    *,
    edit: Edit | None = None,
    concept: str | None = None,
    verdicts: Verdicts | None = None,
) -> Changed:
    """Edit the knowledge and correct photos in one step, which `undo` can take back.

    A change that names its `concept` must affect that concept alone. `edit` runs outside the lock,
    and again if another command changed the knowledge meanwhile.
    """

    def commit(tx: Transaction, old: Knowledge, new: Knowledge) -> Entry:
        meta.lock(tx)
        if new != old and pull(tx) != old:
            raise ConflictError
        entry = _write_change(tx, action, old, new, concept, verdicts or {})
        # A command that is given again, as after a crash, must not need a second `undo`.
        idle = new == old and not entry.verdicts
        if not (idle and journal.is_last(tx, entry)):
            journal.record(tx, entry)
        return entry

    def attempt() -> Entry:
        old = workspace.knowledge() if edit else Knowledge()
        new = closed(edit(old)) if edit else old
        return workspace.graph.transact(lambda tx: commit(tx, old, new))

    while True:
        with suppress(ConflictError):
            return _refresh_and_report(workspace, attempt())


def undo(workspace: Workspace) -> Changed:
    """Take back the last change in the journal."""

    def commit(tx: Transaction) -> Entry:
        meta.lock(tx)
        if (last := journal.pop(tx)) is None:
            raise PetrilensError("There is no teach, confirm, reject or kb import to undo.")
        old = pull(tx)
        new = reverted(old, last.before, last.after)
        return _write_change(tx, last.action, old, new, last.concept, last.verdicts)

    return _refresh_and_report(workspace, workspace.graph.transact(commit))


def _write_change(
    tx: Transaction,
    action: str,
    old: Knowledge,
    new: Knowledge,
    concept: str | None,
    verdicts: Verdicts,
) -> Entry:
    """Write the change, and return what would take it back."""
    edited = new != old
    if edited:
        apply(tx, old, new)
    earlier = put_corrections(tx, concept, verdicts) if concept and verdicts else {}
    before = difference(old, new)
    if edited or earlier:
        concepts = [concept, *before.concepts] if concept else []
        # With its prompts gone, nothing tells in which photos a concept took a share.
        looks_gone = any(one.looks and one.name not in new.concepts for one in before.of(Concept))
        meta.mark_stale(tx, everything=looks_gone or not concept, concepts=concepts, photos=earlier)
    return Entry(action, concept, before, difference(new, old), earlier)


def _refresh_and_report(workspace: Workspace, entry: Entry) -> Changed:
    """Infer again where the change requires it, and return what it did."""
    before, after = entry.before.items.keys(), entry.after.items.keys()
    return Changed(
        entry.action,
        entry.concept,
        added=len(after - before),
        changed=len(after & before),
        removed=len(before - after),
        photos=len(entry.verdicts),
        reinferred=refresh(workspace),
    )
