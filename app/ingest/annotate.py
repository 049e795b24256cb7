"""`annotate`: bringing the library in line with the files under some paths."""

import os
from collections.abc import Callable, Collection, Sequence
from pathlib import Path
from tempfile import SpooledTemporaryFile

from petrilens.admin.removal import drop_replaced
from petrilens.errors import UsageError
from petrilens.files.annotated import annotated_folders, remember_folders
from petrilens.files.exclusions import anchored
from petrilens.files.identity import path_to_text, text_to_name, text_to_path
from petrilens.files.paths import real_path
from petrilens.files.presence import check_presence, drop_gone_copies
from petrilens.files.scanner import Found, scan
from petrilens.folders import cache_folder
from petrilens.ingest import activity
from petrilens.ingest.edits import carry_corrections
from petrilens.ingest.live_photos import drop_live_clips
from petrilens.ingest.triage import Backlog, ForgottenFilter, Plan, Tally, changed_files
from petrilens.kb.store import files, forgotten, meta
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
    changed: Collection[Path] | None = None,
    is_ready: Callable[[Found], bool] = lambda _: True,
    first: bool = True,
) -> Annotated:
    """Scan the paths, take in what changed, mark what is gone, and return the counts.

    With no paths, it scans those that it was given before. Where it is known which paths `changed`,
    it looks only there. A file that is not ready is left for a later call. Only the `first` scan
    of a watch is the user's word: a later one takes back no `forget`, and repeats no warning.
    """
    graph, tally = workspace.graph, Tally()
    plan = Plan.of(workspace.sources, "classic" if classic else "default", again=again, quick=quick)
    roots = frozenset(map(real_path, paths) if paths else _known_paths(workspace, first, changed))
    if paths and first:
        remember_folders(graph, roots)
    there = paths if paths and first else sorted(filter(os.path.exists, roots))
    ignored = [workspace.folder, cache_folder()]
    marks = graph.transact(lambda tx: _still_forgotten(tx, roots if paths and first else ()))
    if not first:
        there = [path for path in there if not marks.bars([path_to_text(path)])]
    scanned = scan(there, list(map(text_to_name, exclude)), ignored, changed)
    kept_out = ForgottenFilter(marks, roots)
    with (
        activity.published(workspace.subfolder(activity.FOLDER), workspace.progress) as progress,
        SpooledTemporaryFile(_BACKLOG_IN_MEMORY, dir=str(workspace.folder)) as spool,
    ):
        backlog = Backlog(spool)
        for file in changed_files(graph, scanned, plan, kept_out, tally, progress):
            if is_ready(file.found):
                backlog.add(file)
        if backlog.size:
            from petrilens.ingest.intake import Intake  # A run with nothing to do needs no vision.

            Intake(workspace, plan, kept_out, tally, progress).run(backlog, Runner(scheduler))
    names = workspace.sources.file_properties()
    tally.missing = check_presence(graph, names, roots if changed is None else changed)
    if backlog.size or tally.missing:
        drop_gone_copies(graph, names)
    if backlog.size:
        drop_live_clips(graph, names)
    carry_corrections(workspace)
    drop_replaced(workspace)
    if graph.transact(meta.peek).stale:
        refresh(workspace)
    return tally.result()


def _known_paths(workspace: Workspace, warn: bool, changed: Collection[Path] | None) -> list[Path]:
    """The folders that were annotated, and the library's files that lie in none of them."""
    folders = annotated_folders(workspace.graph)
    if changed is not None:
        return folders
    prefixes = tuple(path_to_text(folder).rstrip(os.sep) + os.sep for folder in folders)
    texts = (path for path, _ in files.files_under(workspace.graph, [""]))
    loose = [text_to_path(text) for text in texts if not text.startswith(prefixes)]
    if warn and not (folders or loose):
        raise UsageError("No folder was annotated yet. Name one: petrilens annotate ~/Pictures")
    if warn and not folders:
        workspace.warn("No folder is remembered. Name yours once, so that new photos are found.")
    for folder in folders if warn else ():
        if not os.path.exists(folder):  # noqa: PTH110
            workspace.warn(
                f"{path_to_text(folder)} is not there. If it is gone for good, "
                "run `petrilens prune --under` on it."
            )
    return [*folders, *loose]


def _still_forgotten(tx: Transaction, roots: Collection[Path]) -> forgotten.Forgotten:
    """What stays forgotten, now that these paths were named again."""
    marks, named = forgotten.Forgotten(tx), list(map(path_to_text, roots))
    if not marks.bars(named):
        return marks
    meta.lock(tx)
    forgotten.lift(tx, named)
    return forgotten.Forgotten(tx)
