"""export xmp, csv, coco and masks."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from petrilens.cli.commands import MinTruth, command, group
from petrilens.cli.terminal import Terminal, count
from petrilens.results import MIN_TRUTH

if TYPE_CHECKING:
    from petrilens.export.records import ExportReport

commands = group("Write the annotations for other tools.")

Query = Annotated[str | None, typer.Option(help="Only the photos that match this search.")]
Target = Annotated[Path, typer.Argument(help="Where to write.", readable=False)]


def _report(terminal: Terminal, report: ExportReport, verb: str = "Wrote") -> None:
    for skipped in report.skipped:
        terminal.warn(f"Skipped {skipped.path}: {skipped.reason}")
    line = f"{verb} {count(len(report.written), 'file')} for {count(report.photos, 'photo')}"
    line += f"; {report.unchanged:,} unchanged." if report.unchanged else "."
    if any(path.is_fifo() or path.is_char_device() for path in report.written):
        terminal.warn(line)  # The export itself went to stdout.
    else:
        terminal.emit(report, line)


@command(commands)
def xmp(
    terminal: Terminal,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="List the sidecars, and write none.")
    ] = False,
    style: Annotated[
        Literal["darktable", "lightroom"],
        typer.Option(help="A new sidecar's name: a.jpg.xmp, or a.xmp."),
    ] = "darktable",
    query: Query = None,
    min_truth: MinTruth = MIN_TRUTH,
) -> None:
    """Merge keywords into XMP sidecars. No photo is written to."""
    report = terminal.library.export_xmp(
        query=query, min_truth=min_truth, style=style, dry_run=dry_run
    )
    if dry_run:
        terminal.say(*map(str, report.written))
    _report(terminal, report, "Would write" if dry_run else "Wrote")


@command(commands)
def csv(
    terminal: Terminal, file: Target, query: Query = None, min_truth: MinTruth = MIN_TRUTH
) -> None:
    """Write a table of the annotations."""
    _report(terminal, terminal.library.export_csv(file, query=query, min_truth=min_truth))


@command(commands)
def coco(
    terminal: Terminal, file: Target, query: Query = None, min_truth: MinTruth = MIN_TRUTH
) -> None:
    """Write the regions as COCO JSON."""
    _report(terminal, terminal.library.export_coco(file, query=query, min_truth=min_truth))


@command(commands)
def masks(
    terminal: Terminal,
    folder: Target,
    classes: Annotated[
        Path | None, typer.Option(metavar="FILE", help="The classes to choose from, one a line.")
    ] = None,
    query: Query = None,
    min_truth: MinTruth = MIN_TRUTH,
) -> None:
    """Write an index mask for each photo. Nothing is overwritten."""
    library = terminal.library
    _report(
        terminal, library.export_masks(folder, classes=classes, query=query, min_truth=min_truth)
    )
