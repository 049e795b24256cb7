"""The commands `teach`, `confirm`, `reject` and `undo`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from petrilens.cli.commands import command
from petrilens.cli.terminal import Terminal, count

if TYPE_CHECKING:
    from petrilens.results import Changed

commands = typer.Typer()

ConceptArgument = Annotated[str, typer.Argument(help="The concept's name.")]
Photos = Annotated[list[Path], typer.Argument(help="The photos' paths.", readable=False)]


def effect(reinferred: int) -> str:
    """The sentence that says how many photos' annotations a change altered."""
    return f"The annotations of {count(reinferred, 'photo')} changed."


def pieces(changed: Changed) -> str:
    """The numbers of items of knowledge that a change added, altered and removed, as text."""
    return f"{changed.added:,} added, {changed.changed:,} changed, {changed.removed:,} removed"


@command(commands)
def teach(
    terminal: Terminal,
    concept: ConceptArgument,
    photos: Annotated[
        list[Path] | None,
        typer.Argument(help="Examples. With none, it looks like its name.", readable=False),
    ] = None,
    is_a: Annotated[
        str | None, typer.Option(metavar="PARENT", help="What it is a kind of.")
    ] = None,
    instance: Annotated[
        bool, typer.Option("--instance", help="It is one particular thing, such as your dog.")
    ] = False,
) -> None:
    """Add a concept, from its name or from examples."""
    done = terminal.library.teach(concept, photos or (), is_a=is_a, instance=instance)
    source = count(len(photos), "photo") if photos else "its name"
    terminal.emit(done, f"Taught '{done.concept}' from {source}. {effect(done.reinferred)}")


@command(commands)
def confirm(terminal: Terminal, concept: ConceptArgument, photos: Photos) -> None:
    """Say that photos show a concept."""
    done = terminal.library.confirm(concept, photos)
    where = count(len(photos), "photo")
    terminal.emit(done, f"Confirmed '{done.concept}' on {where}. {effect(done.reinferred)}")


@command(commands)
def reject(terminal: Terminal, concept: ConceptArgument, photos: Photos) -> None:
    """Say that photos do not show a concept."""
    done = terminal.library.reject(concept, photos)
    where = count(len(photos), "photo")
    terminal.emit(done, f"Rejected '{done.concept}' on {where}. {effect(done.reinferred)}")


@command(commands)
def undo(terminal: Terminal) -> None:
    """Take back the last teach, confirm, reject or kb import."""
    done = terminal.library.undo()
    what = f"{done.action} '{done.concept}'" if done.concept else f"{done.action} ({pieces(done)})"
    terminal.emit(done, f"Took back {what}. {effect(done.reinferred)}")
