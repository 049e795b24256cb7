"""`export NAME`: a command for each format in the registry, made from its function's parameters."""

import inspect
import sys
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, get_args, override

import typer
from typer.core import TyperGroup
from typer.main import get_group

from petrilens.cli.commands import Command, MinTruth, command, group
from petrilens.cli.terminal import Terminal, count
from petrilens.export.registry import EXPORTS, NEW_SIDECARS, NO_SIDECAR, Export, find_export
from petrilens.results import MIN_TRUTH

if TYPE_CHECKING:
    from petrilens.export.records import ExportReport

Query = Annotated[str | None, typer.Option(help="Only the photos that match this search.")]


class ExportGroup(TyperGroup):
    """Lists the formats from the registry alone, and imports only the one that is chosen."""

    @override
    def resolve_command(self, ctx: Any, args: list[str]) -> tuple[str | None, Any, list[str]]:
        name, _, rest = super().resolve_command(ctx, args)
        if name is None:
            return None, None, rest
        chosen = group("")
        command(chosen, name)(_command_of(find_export(name)))
        return name, get_group(chosen).commands[name], rest


commands = group("Write the annotations for other tools.")
for _export in EXPORTS:
    commands.command(_export.name, help=_export.help)(lambda: None)


def _command_of(export: Export) -> Command:
    """A command that takes the export's own parameters, then `--query` and `--min-truth`."""

    def run(
        terminal: Terminal, query: Query = None, min_truth: MinTruth = MIN_TRUTH, **own: Any
    ) -> None:
        write = partial(terminal.library.export, export.name, query=query, min_truth=min_truth)
        if own.get("create"):
            terminal.warn(NEW_SIDECARS)
        report = write(**own)
        if not own.get("dry_run") and _agrees_to_create(terminal, report):
            report = _both(report, partial(write, **own)(create=True))
        _print_report(terminal, report, own.get("dry_run", False))

    terminal, query, min_truth, _ = inspect.signature(run).parameters.values()
    _, *parameters = inspect.signature(export.function).parameters.values()
    own = [_for_typer(parameter) for parameter in parameters if parameter.name != "min_truth"]
    run.__signature__ = inspect.Signature([terminal, *own, query, min_truth])  # type: ignore[attr-defined]
    run.__doc__ = export.help
    return run


def _for_typer(parameter: inspect.Parameter) -> inspect.Parameter:
    """The parameter as an argument or, if it has a default, as an option."""
    kind, help = get_args(parameter.annotation)
    if parameter.default is parameter.empty:
        form = typer.Argument(help=help, readable=False)
    else:
        flag = f"--{parameter.name.replace('_', '-')}"
        form = typer.Option(flag, help=help, metavar="FILE" if kind == Path | None else None)
    return parameter.replace(annotation=Annotated[kind, form], kind=parameter.POSITIONAL_OR_KEYWORD)


def _without_sidecar(report: ExportReport) -> int:
    return sum(skipped.reason == NO_SIDECAR for skipped in report.skipped)


def _agrees_to_create(terminal: Terminal, report: ExportReport) -> bool:
    """Whether photos lack sidecars, and a person at a terminal wants them made."""
    lacking = _without_sidecar(report)
    if (
        not lacking
        or terminal.json
        or not (sys.stdin and sys.stdin.isatty() and sys.stderr.isatty())
    ):
        return False
    terminal.warn(NEW_SIDECARS)
    print(
        f"Make sidecars for {count(lacking, 'photo')}? [y/N] ", end="", file=sys.stderr, flush=True
    )
    return sys.stdin.readline().strip().lower() in ("y", "yes")


def _both(first: ExportReport, second: ExportReport) -> ExportReport:
    """The report of two runs, of which the second found unchanged what the first had written."""
    unchanged = max(second.unchanged - first.photos, 0)
    photos = first.photos + second.photos
    return replace(
        second, photos=photos, written=first.written + second.written, unchanged=unchanged
    )


def _print_report(terminal: Terminal, report: ExportReport, dry_run: bool) -> None:
    if dry_run:
        terminal.say(*map(str, report.written))
    for skipped in report.skipped:
        if skipped.reason != NO_SIDECAR:
            terminal.warn(f"Skipped {skipped.path}: {skipped.reason}")
    if lacking := _without_sidecar(report):
        terminal.warn(f"Skipped {count(lacking, 'photo')} with no sidecar. --create makes them.")
    verb = "Would write" if dry_run else "Wrote"
    line = f"{verb} {count(len(report.written), 'file')} for {count(report.photos, 'photo')}"
    line += f"; {report.unchanged:,} unchanged." if report.unchanged else "."
    if any(path.is_fifo() or path.is_char_device() for path in report.written):
        terminal.warn(line)  # The export itself went to stdout.
    else:
        terminal.emit(report, line)
