"""cypher, browser and db."""

import json
import sys
from typing import Annotated

import typer

from petrilens.cli.commands import command, group
from petrilens.cli.terminal import Terminal
from petrilens.errors import UsageError

commands = typer.Typer()
db = group("Start, stop and ask about the library's own Neo4j.")

_CELL_WIDTH = 120


@command(commands)
def cypher(
    terminal: Terminal,
    query: Annotated[str, typer.Argument(help="A statement, or the name of a named query.")],
    param: Annotated[
        list[str] | None, typer.Option(metavar="K=V", help="Set $K. V is JSON, or else text.")
    ] = None,
    write: Annotated[bool, typer.Option("--write", help="Allow it to change the graph.")] = False,
) -> None:
    """Run Cypher, read-only by default."""
    rows = terminal.library.cypher(query, dict(map(_parameter, param or ())), write=write)
    for row in rows:
        terminal.emit(row)
    if rows and not terminal.json:
        terminal.table([tuple(rows[0]), *(tuple(map(_cell, row.values())) for row in rows)])
    if write:
        terminal.warn("If that changed the knowledge, `petrilens infer` carries it to the photos.")


def _parameter(text: str) -> tuple[str, object]:
    name, equals, value = text.partition("=")
    if not (name and equals):
        raise UsageError(f"--param takes NAME=VALUE, not {text!r}.")
    try:
        return name, json.loads(value, parse_constant=str, parse_int=_integer)
    except ValueError, RecursionError:
        return name, value


def _integer(digits: str) -> int | str:
    """Neo4j's integers have 64 bits."""
    return int(digits) if abs(int(digits)) < 2**63 else digits


def _cell(value: object) -> str:
    if isinstance(value, str):
        return value
    text = json.dumps(value, ensure_ascii=False)
    return text if len(text) <= _CELL_WIDTH else text[: _CELL_WIDTH - 3] + "..."


@command(commands)
def browser(terminal: Terminal) -> None:
    """Open Neo4j Browser on the library."""
    url = terminal.library.browser_url()
    terminal.emit({"url": url}, url)
    if sys.stdout.isatty():
        import webbrowser

        webbrowser.open(url)


@command(db)
def start(terminal: Terminal) -> None:
    """Start it. Any command does so when it needs to."""
    terminal.library.server.start(terminal.progress)
    status(terminal)


@command(db)
def stop(terminal: Terminal) -> None:
    """Stop it. It also stops by itself when idle."""
    stopped = terminal.library.server.stop()
    line = "Neo4j stopped." if stopped else "Neo4j was not running."
    terminal.emit({"running": False, "stopped": stopped}, line)


@command(db)
def status(terminal: Terminal) -> None:
    """Say whether it runs, and where."""
    from petrilens.kb.server.connection import own_login

    state = terminal.library.server.status()
    if state.running:
        login = f"The user is {state.user}, and the password is in {state.password_file}."
        terminal.emit(state, f"Neo4j is running at {state.uri} (pid {state.pid}).", login)
    else:
        terminal.emit(state, "Neo4j is not running.")
    if own := own_login():
        terminal.warn(f"Other commands use {own.uri} instead, which PETRILENS_NEO4J_URI names.")
