"""Running the page on a port of this machine."""

import os
import socket
import threading
from contextlib import suppress
from typing import Self

import uvicorn

from petrilens.errors import PetrilensError
from petrilens.library import Library
from petrilens.web.api import create_app
from petrilens.web.guard import HOST, Guard
from petrilens.web.listings import PAGE, Listings
from petrilens.web.runs import Runs

_GRACE_SECONDS = 5
_USUAL_SHAPES = ("{}", "{} and {}", "{} or {}", "{} without {}", "not {}", "{} above {}")


class Server:
    """Serves a library in a thread for the length of a `with` block. Port 0 is any free one.

    `url` opens the page, and `url_once` does so one time.
    """

    def __init__(self, library: Library, port: int = 0) -> None:
        self._library = library
        self._socket = _listen(port)
        port = self._socket.getsockname()[1]
        self._runs = Runs(library)
        guard = Guard(create_app(library, Listings(library), self._runs), port)
        self.url = f"http://{HOST}:{port}/{guard.token}/"
        self.url_once = f"http://{HOST}:{port}/{guard.ticket}"
        config = uvicorn.Config(
            guard,
            ws="none",
            lifespan="off",
            log_config=None,
            log_level="error",
            access_log=False,
            proxy_headers=False,
            server_header=False,
            timeout_graceful_shutdown=_GRACE_SECONDS,
        )
        self._server = uvicorn.Server(config)
        self._thread = threading.Thread(
            target=self._server.run, args=([self._socket],), daemon=True
        )

    def __enter__(self) -> Self:
        try:
            names = list(self._library.knowledge().concepts)  # Neo4j starts, or fails, here.
        except BaseException:
            self._socket.close()
            raise
        self._warming = threading.Thread(target=self._warm_up, args=(names,), daemon=True)
        self._thread.start()
        self._warming.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._server.should_exit = True
        self._thread.join()
        self._runs.close()
        self._warming.join()
        self._socket.close()

    def wait(self) -> None:
        """Block until the server stops, or until Ctrl-C."""
        while self._thread.is_alive():
            self._thread.join(0.5)  # Windows delivers no Ctrl-C to a wait without an end.

    def _warm_up(self, names: list[str]) -> None:
        """Run one query of each usual shape.

        Neo4j takes longer to plan a shape of query than to run it, and keeps the plan.
        """
        quoted = [f'"{name}"' for name in names if name.isalpha()]
        for shape in _USUAL_SHAPES if len(quoted) > 1 else ():
            if not self._server.should_exit:
                with suppress(PetrilensError):
                    self._library.search(shape.format(*quoted), limit=PAGE + 1)


def _listen(port: int) -> socket.socket:
    # asyncio turns off Nagle's 40 ms delay only on sockets that name their protocol.
    listener = socket.socket(socket.AF_INET, socket.SOCK_STREAM, socket.IPPROTO_TCP)
    try:
        if os.name == "posix":
            listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        listener.bind((HOST, port))
        listener.listen()
    except OSError as error:
        listener.close()
        raise PetrilensError(
            f"Cannot listen on port {port}: {(error.strerror or str(error)).lower()}. "
            "Give another --port, or none for any free one."
        ) from error
    return listener
