"""The user's changes: each is committed with its undo, then carried to the photos."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace

from petrilens.errors import PetrilensError
from petrilens.kb.knowledge import Concept, Knowledge, Relation
from petrilens.kb.names import named_concepts
from petrilens.kb.revisions import closed, reverted
from petrilens.kb.store import annotations, corrections, journal, meta
from petrilens.kb.store.corrections import Verdicts
from petrilens.kb.store.journal import Entry, Swap
from petrilens.kb.store.knowledge.differences import apply, difference
from petrilens.kb.store.knowledge.reading import pull
from petrilens.kb.store.meta import ConflictError
from petrilens.kb.store.transactions import Transaction
from petrilens.reason.refresh import refreshing
from petrilens.results import MIN_TRUTH, Changed
from petrilens.workspace import Workspace

type Edit = Callable[[Knowledge], Knowledge]

RENAME, REMOVE = "kb rename", "kb remove"

type _Written = tuple[Entry, Sequence[Swap]]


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

    def commit(tx: Transaction, old: Knowledge, new: Knowledge) -> _Written:
        meta.lock(tx)
        edited = new != old
        if edited and pull(tx) != old:
            raise ConflictError
        news = corrections.news(tx, concept, verdicts) if concept and verdicts else {}
        if not (edited or news):
            # A command that is given again, as after a crash, must not need a second `undo`.
            for last in journal.newest(tx):
                if (last.action, last.concept) == (action, concept):
                    return Entry(last.number, last.key, action, concept), ()
        entry = journal.add(tx, action, concept, news, edited=edited, clear=action == REMOVE)
        return _write(tx, entry, old, new)

    def attempt() -> Changed:
        old = workspace.knowledge() if edit else Knowledge()
        new = closed(edit(old)) if edit else old
        return _carry_out(workspace, lambda tx: commit(tx, old, new))

    while True:
        with suppress(ConflictError):
            return attempt()


def undo(workspace: Workspace, key: str | None = None) -> Changed:
    """Take back the last change, or the one with this key if no later one rests on it."""

    def commit(tx: Transaction) -> _Written:
        meta.lock(tx)
        if not (entries := journal.newest(tx, since=key)):
            raise PetrilensError(
                f"The change {key!r} is already taken back, or is too old to undo."
                if key is not None
                else "There is no teach, correction or change to the knowledge to undo."
            )
        *later, entry = entries
        for other in later:
            if _overlap(entry, other):
                raise PetrilensError(
                    f"Cannot take back {_title(entry)} alone: undo the later {_title(other)} first."
                )
        return _reverse(tx, entry, undone=True)

    return _carry_out(workspace, commit)


def redo(workspace: Workspace) -> Changed:
    """Make the change again that `undo` last took back."""

    def commit(tx: Transaction) -> _Written:
        meta.lock(tx)
        for entry in journal.newest(tx, undone=True):
            return _reverse(tx, entry, undone=False)
        raise PetrilensError("There is nothing to redo: no undo was given since the last change.")

    return _carry_out(workspace, commit)


def _title(entry: Entry) -> str:
    return f"{entry.action} '{entry.concept}'" if entry.concept else entry.action


def _overlap(first: Entry, second: Entry) -> bool:
    """Whether two changes share a verdict or item, or one adds or removes what both name."""

    def named(entry: Entry) -> set[str | None]:
        items = (*entry.before, *entry.after)
        return {entry.concept, *(name for item in items for name in named_concepts(item))}

    def came_or_went(entry: Entry) -> set[str]:
        return entry.before.concepts.keys() ^ entry.after.concepts.keys()

    keys = [{*entry.before.items, *entry.after.items} for entry in (first, second)]
    return bool(
        (first.concept == second.concept and first.pixel_ids & second.pixel_ids)
        or keys[0] & keys[1]
        or came_or_went(first) & named(second)
        or came_or_went(second) & named(first)
    )


def _reverse(tx: Transaction, entry: Entry, *, undone: bool) -> _Written:
    """Write the opposite of what was last done with an entry."""
    old = pull(tx) if entry.before.items or entry.after.items else Knowledge()
    new = reverted(old, entry.before, entry.after)
    return _write(tx, entry, old, new, undone=undone, again=True)


def _write(
    tx: Transaction,
    entry: Entry,
    old: Knowledge,
    new: Knowledge,
    *,
    undone: bool = False,
    again: bool = False,
) -> _Written:
    """Write the knowledge and the entry's verdicts, and record what must be inferred again.

    A change that is reversed, or made `again`, must leave no trace of how it moved other concepts.
    """
    entry = replace(entry, before=difference(old, new), after=difference(new, old))
    gone, come = (a.concepts.keys() - b.concepts.keys() for a, b in ((old, new), (new, old)))
    renamed = entry.action == RENAME and len(gone) == len(come) == 1
    if renamed:
        journal.rename(tx, *gone, *come)
        entry, old = replace(entry, concept=next(iter(come))), pull(tx)
    swaps = journal.swap(tx, entry)
    if new != old:
        apply(tx, old, new)
    journal.finish(tx, entry, undone=undone)
    if entry.before.items or entry.after.items:
        wide = (again or bool(gone)) and not renamed and _moves_others(entry, new)
        concepts = [entry.concept, *entry.before.concepts] if entry.concept else []
        meta.mark_stale(tx, everything=wide or not entry.concept, concepts=concepts)
    if swaps:
        photos = [swap.photo for swap in swaps if swap.photo]
        meta.mark_stale(tx, photos=photos, examples=[one for s in swaps for one in s.examples])
    return entry, swaps


def _moves_others(entry: Entry, knowledge: Knowledge) -> bool:
    """Whether an edit changes the tokens of other concepts, in photos that nothing points to."""
    edited = Knowledge([*entry.before, *entry.after])
    concepts = [*edited.of(Concept), knowledge.concepts.get(entry.concept or "")]
    arcs = [*edited.of(Relation), *knowledge.relations("is_a")]
    has_kinds = any(arc.object == entry.concept for arc in arcs)
    return bool(edited.items) and (has_kinds or any(one and one.looks for one in concepts))


def _carry_out(workspace: Workspace, commit: Callable[[Transaction], _Written]) -> Changed:
    """Commit a change, infer again where it requires that, and return what it did."""
    graph = workspace.graph
    with refreshing(workspace) as refresh:
        entry, swaps = graph.transact(commit)
        watched = [entry.concept] if entry.concept else []
        had = annotations.holders(graph, watched, MIN_TRUTH)
        reinferred = refresh()
        have = annotations.holders(graph, watched, MIN_TRUTH)
    corrected = {swap.photo for swap in swaps if swap.photo}
    before, after = entry.before.items.keys(), entry.after.items.keys()
    return Changed(
        entry.action,
        entry.concept,
        added=len(after - before),
        changed=len(after & before),
        removed=len(before - after),
        photos=len(corrected),
        reinferred=reinferred,
        id=entry.key,
        gained=tuple(sorted(have - had - corrected)),
        lost=tuple(sorted(had - have - corrected)),
    )
