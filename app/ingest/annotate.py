"""`annotate`: bringing the library in line with the files under some paths."""

from collections.abc import Sequence
from pathlib import Path
from tempfile import SpooledTemporaryFile

from petrilens.admin.removal import drop_replaced
from petrilens.files.exclusions import anchored
from petrilens.files.identity import path_to_text, text_to_name
from petrilens.files.paths import real_path
from petrilens.files.presence import check_presence, drop_gone_copies
from petrilens.files.scanner import scan
from petrilens.folders import cache_folder
from petrilens.ingest import activity
from petrilens.ingest.edits import carry_corrections
from petrilens.ingest.triage import Backlog, ForgottenFilter, Plan, Tally, changed_files
from petrilens.kb.store import forgotten, meta
from petrilens.kb.store.transactions import Transaction
from petrilens.parallel.runner import Runner
from petrilens.reason.refresh import refresh
from petrilens.results import Annotated
from petrilens.workspace import Workspace

_BACKLOG_IN_MEMORY = 8 << 20


def remember_exclusions(
    workspace: Workspace, exclude: Sequence[str], unexclude: Sequence[str]
) -> tuple[str, ...]:
    """The library's globs, after adding some and taking some back."""
    exclude, unexclude = ([path_to_text(anchored(g)) for g in gs] for gs in (exclude, unexclude))

    def work(tx: Transaction) -> tuple[str, ...]:
        stored = meta.lock(tx).exclude
        globs = [glob for glob in dict.fromkeys([*stored, *exclude]) if glob not in unexclude]
        meta.update(tx, exclude=globs or None)
        return tuple(globs)

    stored = workspace.graph.transact(meta.peek).exclude
    for glob in sorted(set(unexclude).difference(stored)):
        workspace.warn(f"'{glob}' was not excluded. `petrilens status` lists what is.")
    return workspace.graph.transact(work) if exclude or unexclude else stored


def annotate(
    workspace: Workspace,
    paths: Sequence[Path],
    *,
    classic: bool = False,
    quick: bool = False,
    again: bool = False,
    exclude: Sequence[str] = (),
    scheduler: str | None = None,
) -> Annotated:
    """Scan the paths, take in what changed, mark what is gone, and return the counts."""
    graph, tally = workspace.graph, Tally()
    plan = Plan.of(workspace.sources, "classic" if classic else "default", again=again, quick=quick)
    scanned = scan(
        paths, list(map(text_to_name, exclude)), ignore=[workspace.folder, cache_folder()]
    )
    roots = frozenset(map(real_path, paths))
    kept_out = ForgottenFilter(graph.transact(lambda tx: _still_forgotten(tx, roots)), roots)
    with (
        activity.published(workspace.subfolder(activity.FOLDER), workspace.progress) as progress,
        SpooledTemporaryFile(_BACKLOG_IN_MEMORY, dir=str(workspace.folder)) as spool,
    ):
        backlog = Backlog(spool)
        for changed in changed_files(graph, scanned, plan, kept_out, tally, progress):
            backlog.add(changed)
        if backlog.size:
            from petrilens.ingest.intake import Intake  # A run with nothing to do needs no vision.

            Intake(workspace, plan, kept_out, tally, progress).run(backlog, Runner(scheduler))
    names = workspace.sources.file_properties()
    tally.missing = check_presence(graph, names, roots)
    if backlog.size or tally.missing:
        drop_gone_copies(graph, names)
    carry_corrections(workspace)
    drop_replaced(workspace)
    if graph.transact(meta.peek).stale:
        refresh(workspace)
    return tally.result()


def _still_forgotten(tx: Transaction, roots: frozenset[Path]) -> forgotten.Forgotten:
    """What stays forgotten, now that these paths were named again."""
    marks, named = forgotten.Forgotten(tx), list(map(path_to_text, roots))
    if not marks.bars(named):
        return marks
    meta.lock(tx)
    forgotten.lift(tx, named)
    return forgotten.Forgotten(tx)
