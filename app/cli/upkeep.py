"""The commands `status`, `forget`, `prune`, `backup` and `restore`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from petrilens.cli.commands import command
from petrilens.cli.terminal import IF_MOVED, Terminal, count
from petrilens.errors import PetrilensError

commands = typer.Typer()

_LISTED = 50
_OFFLINE = (
    "Photos whose drive or annotated folder is absent or empty stay. If it is gone for good, run "
    "`petrilens prune --under FOLDER`."
)

BackupFile = Annotated[Path, typer.Argument(help="The backup's path.", readable=False)]


@command(commands)
def status(terminal: Terminal) -> None:
    """Say what the library holds."""
    state = terminal.library.status()
    terminal.emit(state)
    rows = [
        ("Library", str(state.library)),
        ("Neo4j", state.server),
        ("Photos", f"{state.photos:,}"),
        ("Missing", f"{state.missing:,}" if state.missing else ""),
        ("Of these, offline", f"{state.offline:,}" if state.offline else ""),
        *((f"Lacking {source}", f"{number:,}") for source, number in state.lacking.items()),
        ("Concepts", f"{state.concepts:,}"),
        ("Corrections", f"{state.corrections:,}" if state.corrections else ""),
        ("Corrected, then deleted", ", ".join(state.dormant)),
        ("Training sets", ", ".join(state.trainings)),
        ("Excluded", ", ".join(state.exclude)),
        *((one.task, f"{one.done:,} so far") for one in terminal.library.activity()),
    ]
    terminal.table(row for row in rows if row[1])
    if state.offline:
        terminal.say(_OFFLINE)
    if state.missing > state.offline:
        terminal.say(f"Missing photos stay until `petrilens prune`. {IF_MOVED}")
    if state.lacking:
        terminal.say("`petrilens annotate` on their folders adds what photos lack.")
    if not state.photos:
        terminal.say("Add photos with `petrilens annotate FOLDER`.")


@command(commands)
def forget(
    terminal: Terminal,
    paths: Annotated[list[Path], typer.Argument(help="Photos and folders.", readable=False)],
) -> None:
    """Remove photos from the library, and keep them out. The files stay."""
    removed = terminal.library.forget(paths)
    terminal.emit({"forgotten": removed}, f"Forgot {count(removed, 'photo')}.")


@command(commands)
def prune(
    terminal: Terminal,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Do not ask.")] = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only list them, all.")] = False,
    under: Annotated[
        list[Path] | None,
        typer.Option(metavar="PATH", help="Only the photos there, even offline.", readable=False),
    ] = None,
) -> None:
    """Remove the photos whose files were deleted. It asks first."""
    missing = terminal.library.missing(under=under or ())
    lines = [
        f"{one.path}" + (f"  ({count(one.corrections, 'correction')})" if one.corrections else "")
        for one in missing
    ]
    if dry_run:
        for one, line in zip(missing, lines, strict=True):
            terminal.emit(one, line)
        return
    for line in lines[:_LISTED]:
        terminal.warn(line)
    if len(lines) > _LISTED:
        terminal.warn(f"... and {len(lines) - _LISTED:,} more, which --dry-run lists.")
    agreed = not missing or yes or _agrees(f"Remove {count(len(missing), 'missing photo')}?")
    removed = terminal.library.prune(missing, under=under or ()) if agreed else 0
    line = f"Removed {count(removed, 'photo')}." if missing else "No photo was deleted."
    terminal.emit({"removed": removed}, line)
    if agreed and not under and terminal.library.status(check_files=False).missing:
        terminal.warn(_OFFLINE)


def _agrees(question: str) -> bool:
    """Ask a question on stderr, and return whether the answer is yes."""
    print(f"{question} [y/N] ", end="", file=sys.stderr, flush=True)
    answer = sys.stdin.readline() if sys.stdin else ""
    if not answer:
        print(file=sys.stderr)
        raise PetrilensError("Nobody answered, so nothing was removed. Add --yes to agree.")
    return answer.strip().lower() in ("y", "yes")


@command(commands)
def backup(terminal: Terminal, file: BackupFile) -> None:
    """Write the whole library into one file. The photos are not in it."""
    photos = terminal.library.backup(file)
    line = f"Backed up the library, with {count(photos, 'photo')}, to {file}."
    terminal.emit({"path": file.absolute(), "photos": photos}, line)


@command(commands)
def restore(terminal: Terminal, file: BackupFile) -> None:
    """Fill an empty library from a backup."""
    photos = terminal.library.restore(file)
    terminal.emit({"photos": photos}, f"Restored the library, with {count(photos, 'photo')}.")
