"""The command `demo`: a tour of either setting on sample photos."""

import shlex
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from petrilens.cli.commands import Classic, command
from petrilens.cli.photos import firing, print_explanation, print_photo
from petrilens.cli.terminal import Terminal, count
from petrilens.folders import expand_home

if TYPE_CHECKING:
    from petrilens.library import Library

commands = typer.Typer()

_RELATIONS_SHOWN = 2


@command(commands)
def demo(
    terminal: Terminal,
    classic: Classic = False,
    folder: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Keep the demo here, not in the cache.")
    ] = None,
) -> None:
    """Annotate, search and explain some sample photos.

    They go into a library of their own.
    """
    from petrilens.admin.demo import demo_folder

    folder = expand_home(folder or demo_folder(classic)).absolute()
    library = terminal.open(folder / "library", managed=True)
    (classic_tour if classic else tour)(terminal, library, folder)
    again = f"petrilens --library {_quoted(str(library.folder))}"
    terminal.say(
        "",
        f"Search it yourself:   {again} search QUERY",
        f"See its graph:        {again} browser",
        "Your own photos:      petrilens annotate ~/Pictures",
    )


def _quoted(argument: str) -> str:
    """An argument quoted for the user's shell. Windows' cmd.exe knows no single quotes."""
    return f'"{argument}"' if sys.platform == "win32" else shlex.quote(argument)


def tour(terminal: Terminal, library: Library, folder: Path) -> None:
    """Annotate, search and explain the sample photos in the default setting."""
    from petrilens.admin.demo import QUERIES, shipped_photos

    photos = shipped_photos(folder)
    done = library.annotate(photos)
    terminal.say(
        f"Annotated {count(done.added + done.unchanged, 'photo')} that scikit-image and "
        f"scikit-learn ship, in {photos}."
    )
    _search(terminal, library, QUERIES)
    for match in library.search(QUERIES[0], min_truth=0, limit=1):
        _show_and_explain(terminal, library, match.path, QUERIES[0])


def classic_tour(terminal: Terminal, library: Library, folder: Path) -> None:
    """Train the paper's method on generated landscapes, and show it at work on others."""
    from petrilens.admin.demo import CLASSIC_QUERIES, landscapes

    dataset, photos = landscapes(folder)
    loaded = library.load(dataset, name="landscapes", classic=True)
    terminal.say(
        f"Trained the paper's method on {loaded.photos} generated landscapes. They are drawn by a",
        f"program and are no photos, so they show the method and not its accuracy: {dataset}",
    )
    _print_relations(terminal, library)
    done = library.annotate(photos, classic=True)
    terminal.say("", f"Annotated {done.added + done.unchanged} other generated landscapes.")
    _search(terminal, library, CLASSIC_QUERIES)
    photo = min(photos.glob("*.png"))
    _print_recognition(terminal, library, photo)
    _show_and_explain(terminal, library, photo, "outdoor")


def _print_recognition(terminal: Terminal, library: Library, photo: Path) -> None:
    from petrilens.admin.demo import recognition

    index, region = max(enumerate(library.show(photo).regions), key=lambda pair: pair[1].truth)
    steps = recognition(library.knowledge(), photo, index, region.concept or "")
    terminal.say(
        "",
        f"Region {index} of {photo.name} marks a value of each descriptor. These firings add to",
        f"the sum Z of '{region.concept}', which wins with a truth of {region.truth:.2f}:",
    )
    terminal.table(map(firing, steps), indent="  ")


def _print_relations(terminal: Terminal, library: Library) -> None:
    from petrilens.kb.knowledge import SPATIAL, TRAINING_PREFIX

    knowledge = library.knowledge()
    terminal.say("", "The surest of the relations that it learnt:")
    rows = []
    for name in (*SPATIAL, "has_y", "has_b_mean"):
        learnt = [
            one for one in knowledge.relations(name) if one.origin.startswith(TRAINING_PREFIX)
        ]
        for one in sorted(learnt, key=lambda one: -one.truth)[:_RELATIONS_SHOWN]:
            terminal.emit(one)
            rows.append((one.subject, one.relation, one.object, f"{one.truth:.2f}"))
    terminal.table(rows, indent="  ")


def _search(terminal: Terminal, library: Library, queries: Sequence[str]) -> None:
    for query in queries:
        matches = list(library.search(query))
        lines = [f"  {match.truth:.2f}  {match.path.name}" for match in matches] or ["  (nothing)"]
        result = {"query": query, "matches": matches}
        terminal.emit(result, "", f"$ petrilens search {_quoted(query)}", *lines)


def _show_and_explain(terminal: Terminal, library: Library, photo: Path, concept: str) -> None:
    terminal.say("", f"$ petrilens show {photo.name}")
    print_photo(terminal, library.show(photo))
    terminal.say("", f"$ petrilens explain {photo.name} {concept}")
    print_explanation(terminal, library.explain(photo, concept))
