"""The command line: thin over `Library`, with every error handled here."""

import atexit
import gc
import os
import sys
from collections.abc import Sequence

import typer

from petrilens.cli import (
    datasets,
    demo,
    exports,
    graph,
    knowledge,
    photos,
    serving,
    teaching,
    upkeep,
)
from petrilens.cli.commands import group
from petrilens.cli.terminal import printable
from petrilens.errors import PetrilensError, UsageError

INTERRUPTED = 130

app = group("Search photos by meaning. Start with `petrilens demo`, or annotate a folder.")
for module in (demo, photos, serving, teaching, datasets, graph, upkeep):
    app.add_typer(module.commands)
app.add_typer(knowledge.commands, name="kb")
app.add_typer(exports.commands, name="export", cls=exports.ExportGroup)
app.add_typer(graph.db, name="db")


def main(arguments: Sequence[str] | None = None) -> int:
    """Run one command, and return its exit code."""
    if arguments is None:
        _collect_less_garbage()
        if sys.platform == "win32":
            sys.argv[1:] = shield_globs(sys.argv[1:])
    try:
        code = app(arguments, prog_name="petrilens", standalone_mode=False)
        sys.stdout.flush()
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # Python flushes on exit.
        return 0
    except KeyboardInterrupt, typer.Abort:
        return INTERRUPTED
    except typer.TyperException as error:
        return _wrong_usage(error)
    except PetrilensError as error:
        return _fail(str(error), 2 if isinstance(error, UsageError) else 1)
    except OSError as error:
        where = f"{os.fsdecode(error.filename)}: " if error.filename else ""
        return _fail(f"{where}{error.strerror or error}. Nothing is half-written; run it again.", 1)
    except UnicodeEncodeError as error:
        return _fail(f"{error.object[:60]!a} is not UTF-8. Only a path may be otherwise.", 2)
    except MemoryError:
        return _fail("Out of memory. Close other programs, and run it again.", 1)
    return code or 0


def _collect_less_garbage() -> None:
    """Make the garbage collector run less often, and not at exit.

    Its passes over the imported modules, as they load and at exit, are a fifth of a search.
    """
    gc.set_threshold(10_000)
    atexit.register(gc.freeze)


def shield_globs(arguments: Sequence[str]) -> list[str]:
    """The arguments with each glob joined to its option, so that it matches no file.

    On Windows, Typer expands even a quoted glob.
    """
    joined: list[str] = []
    for argument in arguments:
        if joined and joined[-1] in ("--exclude", "--unexclude"):
            joined[-1] += f"={argument}"
        else:
            joined.append(argument)
    return joined


def _wrong_usage(error: typer.TyperException) -> int:
    """Print a usage error in one line, or the help, and return the exit code."""
    context = getattr(error, "ctx", None)
    message = error.format_message()
    if message.startswith("Usage:"):  # No command was given, and this is the help.
        print(message, file=sys.stderr)
        return error.exit_code
    command = context.command_path if context else "petrilens"
    return _fail(
        f"{message}{'' if message.endswith(('.', '?')) else '.'} See `{command} --help`.",
        error.exit_code,
    )


def _fail(message: str, code: int) -> int:
    print(f"petrilens: {printable(' '.join(message.splitlines()))}", file=sys.stderr)
    return code
