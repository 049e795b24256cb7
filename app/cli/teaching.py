"""The commands `teach`, `confirm`, `reject`, `unconfirm`, `review`, `undo` and `redo`."""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer

from petrilens.cli.commands import command
from petrilens.cli.terminal import Terminal, count, printable
from petrilens.errors import UsageError
from petrilens.results import Changed, Example, PhotoId

commands = typer.Typer()

ConceptArgument = Annotated[str, typer.Argument(help="The concept's name.")]
Photos = Annotated[list[Path], typer.Argument(help="The photos' paths.", readable=False)]
Boxes = Annotated[
    list[str] | None,
    typer.Option(
        "--box",
        metavar="X0,Y0,X1,Y1",
        help="Where it is, as fractions of the photo. Give one for each photo, in their order.",
    ),
]

_QUESTIONS = 10


def effect(reinferred: int) -> str:
    """The sentence that says how many photos' annotations a change altered."""
    return f"The annotations of {count(reinferred, 'photo')} changed."


def moved(done: Changed) -> str:
    """The sentence that says how many other photos crossed the cut-off for a change's concept."""
    sides = {"gained": done.gained, "lost": done.lost}
    parts = [f"{count(len(ids), 'other photo')} {verb} it" for verb, ids in sides.items() if ids]
    return f"{' and '.join(parts)}." if parts else "No other photo gained or lost it."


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
    boxes: Boxes = None,
    query: Annotated[
        str | None, typer.Option("--query", metavar="QUERY", help="The search that defines it.")
    ] = None,
) -> None:
    """Add a concept, from its name, from examples or from a query."""
    examples = _examples(photos or (), boxes)
    done = terminal.library.teach(concept, examples, is_a=is_a, instance=instance, query=query)
    source = count(len(photos), "photo") if photos else "its query" if query else "its name"
    terminal.emit(done, f"Taught '{done.concept}' from {source}. {moved(done)}")
    if photos and done.concept and _is_interactive(terminal):
        _ask(terminal, done.concept, _QUESTIONS)


def _examples(photos: Sequence[Path], boxes: Sequence[str] | None) -> Sequence[Path | Example]:
    if not boxes:
        return photos
    if len(boxes) != len(photos):
        raise UsageError(f"Give one --box for each photo: {len(photos)}, not {len(boxes)}.")
    return list(map(_example, photos, boxes, strict=True))


def _example(photo: Path, box: str) -> Example:
    try:
        x0, y0, x1, y1 = map(float, box.strip("[]() ").replace(",", " ").split())
    except ValueError:
        raise UsageError(f"A box is four numbers, such as 0.1,0.2,0.5,0.9, not {box!r}.") from None
    return Example(photo, (x0, y0, x1, y1))


@command(commands)
def confirm(
    terminal: Terminal, concept: ConceptArgument, photos: Photos, boxes: Boxes = None
) -> None:
    """Say that photos show a concept."""
    done = terminal.library.confirm(concept, _examples(photos, boxes))
    where = count(len(photos), "photo")
    terminal.emit(done, f"Confirmed '{done.concept}' on {where}. {moved(done)}")


@command(commands)
def reject(terminal: Terminal, concept: ConceptArgument, photos: Photos) -> None:
    """Say that photos do not show a concept."""
    done = terminal.library.reject(concept, photos)
    where = count(len(photos), "photo")
    terminal.emit(done, f"Rejected '{done.concept}' on {where}. {moved(done)}")


@command(commands)
def unconfirm(terminal: Terminal, concept: ConceptArgument, photos: Photos) -> None:
    """Take back your word on photos: a confirmation or a rejection."""
    done = terminal.library.unconfirm(concept, photos)
    where = count(done.photos, "photo")
    terminal.emit(done, f"Took back your word on '{done.concept}' for {where}. {moved(done)}")


@command(commands)
def review(
    terminal: Terminal,
    concept: ConceptArgument,
    limit: Annotated[int, typer.Option(min=1, help="How many photos at most.")] = _QUESTIONS,
) -> None:
    """Answer for the photos on which it is least sure of a concept.

    Outside a terminal, it lists them.
    """
    if _is_interactive(terminal):
        if not _ask(terminal, concept, limit):
            terminal.say(f"No photo is in doubt for '{concept}'.")
        return
    for match in terminal.library.uncertain(concept, limit=limit):
        terminal.emit(match, str(match.path))


def _is_interactive(terminal: Terminal) -> bool:
    return not terminal.json and sys.stdin.isatty() and sys.stdout.isatty()


def _ask(terminal: Terminal, concept: str, limit: int) -> int:
    """Ask about the least sure photo, learn from the answer, and repeat. Returns how often."""
    library, asked = terminal.library, set[str]()
    while len(asked) < limit:
        doubtful = library.uncertain(concept, limit=len(asked) + 1)
        if not (match := next((one for one in doubtful if one.id not in asked), None)):
            break
        asked.add(match.id)
        terminal.say(f"{match.path}  {match.truth:.2f}")
        if (answer := _answer(concept, match.path)) == "q":
            break
        if answer != "s":
            correct = library.confirm if answer == "y" else library.reject
            terminal.say(moved(correct(concept, PhotoId(match.id))))
    return len(asked)


def _answer(concept: str, path: Path) -> str:
    """The first letter of the answer. The end of the input is `q`."""
    question = printable(f"Does it show '{concept}'? [y]es, [n]o, [s]kip, [o]pen, [Q]uit: ")
    while True:
        try:
            answer = input(question).strip().lower()[:1] or "q"
        except EOFError:
            return "q"
        if answer in "ynsq":
            return answer
        if answer == "o":
            typer.launch(str(path))


@command(commands)
def undo(
    terminal: Terminal,
    change: Annotated[
        str | None, typer.Argument(help="The `id` of an earlier change, as --json gave it.")
    ] = None,
) -> None:
    """Take back the last teach, correction or change to the knowledge."""
    _report_reversal(terminal, "Took back", terminal.library.undo(change))


@command(commands)
def redo(terminal: Terminal) -> None:
    """Make the change again that undo last took back."""
    _report_reversal(terminal, "Did again", terminal.library.redo())


def _report_reversal(terminal: Terminal, verb: str, done: Changed) -> None:
    what = f"{done.action} '{done.concept}'" if done.concept else f"{done.action} ({pieces(done)})"
    terminal.emit(done, f"{verb} {what}. {effect(done.reinferred)}")
