"""The command `serve`."""

import sys
from typing import Annotated

import typer

from petrilens.cli.commands import command
from petrilens.cli.terminal import Terminal

commands = typer.Typer()


@command(commands)
def serve(
    terminal: Terminal,
    port: Annotated[
        int, typer.Option(min=0, max=65535, metavar="N", help="The port; 0 is any free one.")
    ] = 0,
    no_open: Annotated[
        bool, typer.Option("--no-open", help="Print the address, and start no browser.")
    ] = False,
) -> None:
    """Search, ask why and teach in a web page, until Ctrl-C."""
    import webbrowser

    from petrilens.web.server import Server

    with Server(terminal.library, port) as server:
        terminal.emit({"url": server.url}, server.url)
        terminal.warn("Whoever has this address on this machine sees your photos. Ctrl-C stops.")
        if sys.stdout.isatty() and not no_open:
            webbrowser.open(server.url_once)
        server.wait()
