"""What all commands share: `--library` and `--json`, before or after the command's name."""

import inspect
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import Annotated, Any, Concatenate

import typer

from petrilens.cli.terminal import Terminal

LibraryOption = Annotated[
    Path | None,
    typer.Option(
        "--library", metavar="DIR", help="The library's folder; also set by PETRILENS_LIBRARY."
    ),
]
JsonOption = Annotated[bool, typer.Option("--json", help="Print one JSON object a line.")]
MinTruth = Annotated[
    float, typer.Option(min=0, max=1, metavar="T", help="The least truth that counts.")
]
Classic = Annotated[
    bool, typer.Option("--classic", help="Use the paper's method, which needs no model.")
]
Scheduler = Annotated[
    str | None, typer.Option(metavar="URL", help="Run on the Dask cluster with this scheduler.")
]

type Command = Callable[Concatenate[Terminal, ...], None]


def _shared(
    context: typer.Context, library: LibraryOption = None, json: JsonOption = False
) -> None:
    options = context.ensure_object(dict)
    options["folder"] = library or options.get("folder")
    options["json"] = json or options.get("json", False)


def group(description: str) -> typer.Typer:
    """A Typer for commands under one name. Its help is plain text, which spares importing rich."""
    return typer.Typer(
        help=description,
        callback=_shared,
        no_args_is_help=True,
        rich_markup_mode=None,
        add_completion=False,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    )


def _follows_interrupt(error: BaseException | None) -> bool:
    """Whether the error was raised while a Ctrl-C was being handled.

    A Ctrl-C in the middle of a read makes the Neo4j driver fail as it cleans up.
    """
    while error and not isinstance(error, KeyboardInterrupt):
        error = error.__context__
    return error is not None


def command(app: typer.Typer, name: str | None = None) -> Callable[[Command], Command]:
    """Register a function that takes a `Terminal` and then its own options."""

    def register(function: Command) -> Command:
        def run(context: typer.Context, library: Path | None, json: bool, **own: Any) -> None:
            _shared(context, library, json)
            try:
                with closing(Terminal(**context.obj)) as terminal:
                    function(terminal, **own)
            except BrokenPipeError:  # The reader has all that it wants; Typer would exit with 1.
                context.exit(0)
            except Exception as error:
                if _follows_interrupt(error):
                    raise KeyboardInterrupt from None
                raise

        context, *shared = inspect.signature(_shared).parameters.values()
        _, *parameters = inspect.signature(function).parameters.values()
        every = [context, *parameters, *shared]
        run.__signature__ = inspect.Signature(every)  # type: ignore[attr-defined]
        run.__annotations__ = {parameter.name: parameter.annotation for parameter in every}
        app.command(name or function.__name__, help=inspect.getdoc(function))(run)
        return function

    return register
