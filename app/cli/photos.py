"""The commands `annotate`, `search`, `show`, `explain` and `infer`."""

import os
import sys
from collections import Counter
from functools import partial
from pathlib import Path
from types import MappingProxyType
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from petrilens.cli.commands import Classic, MinTruth, Scheduler, command
from petrilens.cli.terminal import IF_MOVED, Terminal, count
from petrilens.results import MIN_TRUTH

if TYPE_CHECKING:
    from petrilens import results
    from petrilens.inference.findings import Step
    from petrilens.results import Explained, Photo

commands = typer.Typer()

PhotoArgument = Annotated[Path, typer.Argument(help="The photo's path.", readable=False)]

_LEVELS = MappingProxyType(
    {
        "scene": "Scene",
        "derived": "Derived",
        "instance": "Known",
        "image": "Seen",
        "generalization": "Kinds",
    }
)


@command(commands)
def annotate(
    terminal: Terminal,
    paths: Annotated[
        list[Path] | None,
        typer.Argument(help="Photos and folders. Default: those given before.", readable=False),
    ] = None,
    watch: Annotated[
        bool, typer.Option("--watch", help="Go on as files change, until Ctrl-C.")
    ] = False,
    classic: Classic = False,
    quick: Annotated[
        bool, typer.Option("--quick", help="Leave the detector out. A later annotate adds it.")
    ] = False,
    again: Annotated[bool, typer.Option("--again", help="Look at every photo again.")] = False,
    exclude: Annotated[
        list[str] | None, typer.Option(metavar="GLOB", help="Leave these out, from now on.")
    ] = None,
    unexclude: Annotated[
        list[str] | None, typer.Option(metavar="GLOB", help="Take back an earlier --exclude.")
    ] = None,
    scheduler: Scheduler = None,
) -> None:
    """Annotate the photos and videos that are new or changed."""
    terminal.library.annotate(
        paths or None,
        classic=classic,
        quick=quick,
        again=again,
        exclude=exclude or (),
        unexclude=unexclude or (),
        scheduler=scheduler,
        watch=watch,
        on_scan=partial(_print_annotated, terminal),
    )


def _print_annotated(terminal: Terminal, done: results.Annotated) -> None:
    for skipped in done.skipped:
        terminal.warn(f"Skipped {skipped.path}: {skipped.reason}")
    others = {
        "unchanged": done.unchanged - done.moved,
        "moved or copied": done.moved,
        "skipped": len(done.skipped),
        "forgotten, so left out": done.forgotten,
        "no longer there": done.missing,
    }
    parts = [f"{number:,} {what}" for what, number in others.items() if number]
    terminal.emit(done, "; ".join([f"Annotated {count(done.added, 'photo')}", *parts]) + ".")
    sys.stdout.flush()  # A program may be reading a watch's lines.


@command(commands)
def duplicates(terminal: Terminal) -> None:
    """List the files that hold the same picture, the best copy first. Nothing is deleted."""
    groups = terminal.library.duplicates()
    for group in groups:
        terminal.emit(group, str(group.paths[0]))
        for path in group.paths[1:]:
            terminal.say(f"  {path}")
    if not (groups or terminal.json):
        terminal.warn("No duplicates.")


@command(commands)
def search(
    terminal: Terminal,
    query: Annotated[list[str], typer.Argument(help='Such as "beach without people".')],
    min_truth: MinTruth = MIN_TRUTH,
    limit: Annotated[int | None, typer.Option(min=0, metavar="N", help="At most N.")] = None,
    sort: Annotated[
        Literal["truth", "date"], typer.Option(help="The truest first, or the newest.")
    ] = "truth",
    show_cypher: Annotated[
        bool, typer.Option("--show-cypher", help="Print the Cypher that ran, on stderr.")
    ] = False,
    copy_to: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Copy the matches here, overwriting nothing.")
    ] = None,
) -> None:
    """Find photos by what they show."""
    library = terminal.library
    found = library.search(" ".join(query), min_truth=min_truth, limit=limit, sort=sort)
    terminal.warn(f"Read as: {found.reading}")
    for note in found.notes:
        terminal.warn(note)
    if show_cypher:
        _print_cypher(terminal, found.cypher, dict(found.parameters))
    if copy_to is not None:
        copies = library.copy([match.path for match in found], copy_to)
        terminal.warn(f"{count(len(copies), 'photo')} in {copy_to}.")
    for match in found:
        moment = "" if match.at is None else f"  at {_clock(match.at)}"
        terminal.emit(match, f"{match.truth:.2f}  {match.path}{moment}")
    if terminal.json:
        return
    if not found:
        weaker = " --min-truth 0.2 shows near misses." if min_truth > 0.2 else ""
        terminal.warn(f"No photo matches.{weaker}")
    elif not os.path.exists(found[0].path):  # noqa: PTH110
        terminal.warn(f"The first of these is missing. {IF_MOVED}")


def _print_cypher(terminal: Terminal, text: str, parameters: dict[str, object]) -> None:
    import reprlib

    brief = reprlib.Repr()
    brief.maxstring = 200
    values = [f"// ${name} = {brief.repr(value)}" for name, value in parameters.items()]
    for line in [*text.splitlines(), *values]:
        terminal.warn(line)


@command(commands)
def show(
    terminal: Terminal,
    photo: PhotoArgument,
    overlay: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Save the photo with regions and objects.")
    ] = None,
    min_truth: MinTruth = MIN_TRUTH,
    top: Annotated[
        int | None, typer.Option(metavar="N", help="Only the N annotations that tell most.")
    ] = None,
) -> None:
    """Say what is in a photo, and where."""
    shown = terminal.library.show(photo, min_truth=min_truth, top=top)
    if overlay is not None:
        terminal.library.overlay(photo, overlay)
    print_photo(terminal, shown, min_truth)
    if shown.missing:
        terminal.warn(IF_MOVED)


def print_photo(terminal: Terminal, photo: Photo, min_truth: float = MIN_TRUTH) -> None:
    facts = [f"{photo.width} × {photo.height}"]
    facts += [f"{photo.taken:%Y-%m-%d %H:%M}"] if photo.taken else []
    facts += [f"video, {_clock(photo.duration)}"] if photo.duration is not None else []
    facts += ["missing"] if photo.missing else []
    terminal.emit(photo, f"{photo.path}  ({', '.join(facts)})")
    rows = _described(photo)
    rows += [(title, _listed(photo, kind)) for kind, title in _LEVELS.items()]
    rows += [("Rejected", ", ".join(photo.rejected)), ("Objects", _objects(photo))]
    rows += [("Regions", _regions(photo, min_truth))]
    terminal.table((row for row in rows if row[1]), indent="  ")
    if not photo.annotations:
        terminal.say(f"  Nothing reaches {min_truth:g}. --min-truth 0 shows weaker evidence.")


def _described(photo: Photo) -> list[tuple[str, str]]:
    """The rows for what the photo's files say of it."""
    stars = photo.rating or 0
    return [
        ("Title", photo.title or ""),
        ("Caption", "" if photo.caption == photo.title else photo.caption or ""),
        ("People", ", ".join(photo.people)),
        ("Location", photo.location or ""),
        ("Keywords", ", ".join(photo.keywords)),
        ("Camera", ", ".join(filter(None, (photo.camera, photo.lens)))),
        ("Rating", "rejected" if stars < 0 else f"{stars} of 5" if stars else ""),
    ]


def _clock(seconds: float) -> str:
    return "{}:{:02}".format(*divmod(int(seconds), 60))


def _listed(photo: Photo, kind: str) -> str:
    said = {"user": "(your word)", "file": "(keyword)"}
    return ", ".join(
        f"{one.concept} {said.get(one.source, f'{one.truth:.2f}')}"
        for one in photo.annotations
        if one.kind == kind
    )


def _regions(photo: Photo, min_truth: float) -> str:
    """Each class with the third of the photo in which its surest region lies."""
    places: dict[str, str] = {}
    for region in sorted(photo.regions, key=lambda region: -region.truth):
        if region.concept and region.truth >= min_truth:
            places.setdefault(region.concept, _third(*region.box))
    return ", ".join(f"{concept} ({place})" for concept, place in places.items())


def _objects(photo: Photo) -> str:
    """Each concept with the number of its objects, or with the place of its only one."""
    counts = Counter(one.concept for one in photo.objects)
    places = {one.concept: _third(*one.box) for one in photo.objects}
    return ", ".join(
        f"{concept} × {number}" if number > 1 else f"{concept} ({places[concept]})"
        for concept, number in counts.items()
    )


def _third(x0: float, y0: float, x1: float, y1: float) -> str:
    row = ("top", "", "bottom")[min(int((y0 + y1) * 1.5), 2)]
    column = ("left", "", "right")[min(int((x0 + x1) * 1.5), 2)]
    return f"{row} {column}".strip() or "centre"


@command(commands)
def explain(
    terminal: Terminal,
    photo: PhotoArgument,
    query: Annotated[list[str], typer.Argument(help="A concept, or any query.")],
) -> None:
    """Say why a photo matches a query, or why not."""
    print_explanation(terminal, terminal.library.explain(photo, " ".join(query)))


def print_explanation(terminal: Terminal, explained: Explained) -> None:
    terminal.emit(explained, f"{explained.concept}: {explained.truth:.2f}")
    if len(explained.parts) > 1:
        terminal.say(f"  {explained.sentence}")
    terminal.table(map(firing, explained.steps), indent="  ")
    terminal.say(*(f"  {reason}" for reason in explained.missing))
    if explained.stale:
        terminal.warn(
            f"Searches still use {explained.stored_truth:.2f}, as the knowledge has changed since. "
            "Run `petrilens infer`."
        )


def firing(step: Step) -> tuple[str, ...]:
    """One firing as a table's row: its inputs, relation and output, and c × f."""
    tokens = ", ".join(f"{token:.2f}" for token in step.tokens)
    conjunction = "min" if step.conjunction == "least" else step.conjunction
    joined = f"{conjunction}({tokens})" if len(step.tokens) > 1 else tokens
    product = f"{joined} × {step.weight:.2f} = {step.truth:.2f}"
    return (" + ".join(step.inputs), f"--{step.relation}-->", step.output, product)


@command(commands)
def infer(terminal: Terminal) -> None:
    """Reason again, after the knowledge was edited."""
    done = terminal.library.infer()
    terminal.emit(done, f"Reasoned about {count(done.photos, 'photo')}; {done.changed:,} changed.")
