"""The commands `load`, `unload` and `evaluate`."""

from pathlib import Path
from typing import Annotated

import typer

from petrilens.cli.commands import Classic, Scheduler, command
from petrilens.cli.teaching import effect
from petrilens.cli.terminal import Terminal, count

commands = typer.Typer()

Dataset = Annotated[Path, typer.Argument(help="A labelled dataset.", readable=False)]


@command(commands)
def load(
    terminal: Terminal,
    dataset: Dataset,
    name: Annotated[
        str | None, typer.Option(help="The same name replaces; by default the dataset's own.")
    ] = None,
    classic: Classic = False,
    scheduler: Scheduler = None,
) -> None:
    """Train on labelled photos."""
    done = terminal.library.load(dataset, name=name, classic=classic, scheduler=scheduler)
    terminal.emit(
        done,
        f"Loaded '{done.name}': {count(done.photos, 'photo')}, "
        f"{count(len(done.concepts), 'new concept')}. {effect(done.reinferred)}",
    )


@command(commands)
def unload(
    terminal: Terminal, name: Annotated[str, typer.Argument(help="As `status` lists it.")]
) -> None:
    """Remove a training set."""
    done = terminal.library.unload(name)
    concepts = count(len(done.concepts), "concept")
    terminal.emit(done, f"Unloaded '{done.name}' and {concepts}. {effect(done.reinferred)}")


@command(commands)
def evaluate(
    terminal: Terminal,
    dataset: Dataset,
    train: Annotated[
        Path | None, typer.Option(metavar="DATASET", help="Train on this first.", readable=False)
    ] = None,
    folds: Annotated[
        int | None, typer.Option(metavar="N", help="Cross-validate in N folds.")
    ] = None,
    classic: Classic = False,
    quick: Annotated[bool, typer.Option("--quick", help="Leave the detector out.")] = False,
    top: Annotated[
        int | None, typer.Option(metavar="N", help="Give each photo its N best words.")
    ] = None,
    min_truth: Annotated[
        float | None, typer.Option(metavar="T", help="Give each photo the words that reach T.")
    ] = None,
    report: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Write charts and the worst mistakes here.")
    ] = None,
    scheduler: Scheduler = None,
) -> None:
    """Score the annotation of a labelled dataset. The library is not used."""
    scores = terminal.library.evaluate(
        dataset,
        train=train,
        folds=folds,
        classic=classic,
        quick=quick,
        top=top,
        min_truth=min_truth,
        report=report,
        scheduler=scheduler,
    )
    for note in scores.notes:
        terminal.warn(note)
    terminal.emit(summary := scores.summary())
    terminal.table(
        (key.replace("_", " "), f"{value:.3f}" if isinstance(value, float) else str(value))
        for key, value in summary.items()
    )
    if report is not None:
        terminal.say(f"The report is in {report}.")
