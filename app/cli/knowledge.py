"""The commands under `kb`: `import`, `export`, `rename`, `remove`, `check` and more."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from petrilens.cli.commands import command, group
from petrilens.cli.teaching import ConceptArgument, effect, pieces
from petrilens.cli.terminal import Terminal
from petrilens.errors import UsageError

if TYPE_CHECKING:
    from petrilens.kb.knowledge import Relation

commands = group("Read, check and edit the knowledge.")


@command(commands, "import")
def import_(
    terminal: Terminal,
    file: Annotated[Path | None, typer.Argument(help="A YAML file.", readable=False)] = None,
    wordnet: Annotated[
        str | None, typer.Option(metavar="NOUN", help="Add the kinds of this WordNet noun instead.")
    ] = None,
) -> None:
    """Apply a knowledge file, or add a branch of WordNet."""
    if file is not None and wordnet is None:
        done = terminal.library.import_knowledge(file)
    elif wordnet is not None and file is None:
        done = terminal.library.import_wordnet(wordnet)
    else:
        raise UsageError("kb import takes either a FILE or --wordnet NOUN.")
    terminal.emit(done, f"Imported: {pieces(done)}. {effect(done.reinferred)}")


@command(commands)
def export(
    terminal: Terminal,
    file: Annotated[Path | None, typer.Argument(help="Where to; by default stdout.")] = None,
) -> None:
    """Write the knowledge as editable YAML."""
    text = terminal.library.export_knowledge()
    if file is not None:
        from petrilens.files.atomic import FileKind, write_atomically
        from petrilens.loader.ontology.files import EXPORT_TITLE

        kind = FileKind.starting_with("knowledge export", EXPORT_TITLE)
        with write_atomically(file, kind=kind) as target:
            target.write(text.encode())
        terminal.emit({"path": file.absolute()}, f"Wrote {file}.")
    elif terminal.json:
        terminal.emit({"yaml": text})
    else:
        terminal.write_utf8(text)


@command(commands)
def rename(
    terminal: Terminal,
    old: ConceptArgument,
    new: Annotated[str, typer.Argument(help="Its new name.")],
) -> None:
    """Give a concept another name."""
    done = terminal.library.rename_concept(old, new)
    terminal.emit(done, f"Renamed '{old}' to '{done.concept}'.")


@command(commands)
def remove(terminal: Terminal, concept: ConceptArgument) -> None:
    """Remove a concept, with its statements and corrections."""
    done = terminal.library.remove_concept(concept)
    terminal.emit(done, f"Removed '{done.concept}'. {effect(done.reinferred)}")


@command(commands)
def check(terminal: Terminal) -> None:
    """Find cycles, dangling names, bad truths and contradictions.

    Exits with 1 if there are any.
    """
    problems = terminal.library.check()
    for problem in problems:
        terminal.emit({"kind": problem.kind, "message": problem.message}, problem.message)
    if problems:
        raise typer.Exit(1)
    terminal.say("The knowledge has no problems.")


@command(commands)
def describe(terminal: Terminal, concept: ConceptArgument) -> None:
    """Say what a concept is, and what it inherits."""
    properties = terminal.library.describe(concept)
    rows = []
    for one in properties:
        terminal.emit(one)
        source = f"as {one.source}" if len(one.path) > 1 else ""
        unlike = f"unlike {', '.join(one.overrides)}" if one.overrides else ""
        how = ", ".join(filter(None, (source, unlike)))
        rows.append((one.relation, one.object, f"{one.truth:.2f}", how))
    terminal.table(rows)
    if not properties:
        terminal.warn(f"Nothing is stated of '{concept}'.")


@command(commands)
def relate(terminal: Terminal, first: ConceptArgument, second: ConceptArgument) -> None:
    """Find what two concepts have in common."""
    meetings = terminal.library.relate(first, second)
    for one in meetings:
        paths = (f"  {_sentence(path)}" for path in (one.path_a, one.path_b) if path)
        terminal.emit(one, f"{one.concept}  {one.truth:.2f}", *paths)
    if not meetings:
        terminal.warn(f"'{first}' and '{second}' reach nothing in common.")


def _sentence(path: Sequence[Relation]) -> str:
    return " ".join([path[0].subject, *(f"--{link.relation}--> {link.object}" for link in path)])
