"""Get the user into Neo4j Browser: signed in, with captions, and the named queries at hand."""

import json
import secrets
import subprocess
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from petrilens.cypher import versioned
from petrilens.cypher.named import named_queries
from petrilens.errors import DatabaseError
from petrilens.kb.server import jars
from petrilens.kb.server.connection import Graph
from petrilens.kb.server.home import HOST, Login
from petrilens.kb.server.managed import ManagedServer, idle_seconds
from petrilens.kb.server.processes import detach
from petrilens.progress import Progress, silent

_HOST_MODULE = "petrilens.kb.server.browser_host"
_BOLT_PORT = 7687
_LEAST_IDLE_SECONDS = 120
"""Above the minute to which a browser slows the timers of a hidden tab."""
_NODES = {
    # label: (caption, colour, diameter)
    "Concept": ("{name}", "#8DCC93", 65),
    "Transition": ("{truth}", "#D9C8AE", 35),
    "Value": ("{name}", "#ECB5C9", 50),
    "Photo": ("{file_name}", "#57C7E3", 80),
    "File": ("{path}", "#A5ABB6", 50),
    "Region": ("{label}", "#C990C0", 50),
    "Annotation": ("{truth}", "#FFC454", 35),
    "Correction": ("{holds}", "#F79767", 35),
    "Training": ("{dataset}", "#ECB5C9", 65),
}


def browser_url(graph: Graph, folder: Path, progress: Progress = silent) -> str:
    """A URL that signs one tab in, once. A background process serves it while that tab is open."""
    graph.read("RETURN 1")  # A wrong login is reported here, rather than in the tab.
    jar = jars.install_browser(progress)
    server = ManagedServer(folder).status()
    ticket = secrets.token_urlsafe(24)
    orders = {
        "jar": str(jar),
        "ticket": ticket,
        "page": {"connections": _connections(graph.login), "storage": _storage()},
        "policy": _policy(graph.login),
        "idle_seconds": max(idle_seconds(), _LEAST_IDLE_SECONDS),
        "database_pid": server.pid if server.uri == graph.login.uri else None,
    }
    host = detach(_HOST_MODULE, folder=jar.parent, output=subprocess.PIPE)
    assert host.stdin and host.stdout
    with host.stdin, host.stdout:
        host.stdin.write(json.dumps(orders).encode() + b"\n")
        host.stdin.flush()
        port = host.stdout.readline().decode(errors="replace").strip()
    if not port.isdecimal():
        raise DatabaseError(f"Cannot serve Neo4j Browser. Delete {jar} and try again.")
    return f"http://{HOST}:{port}/#{ticket}"


def _policy(login: Login) -> str:
    """The content security policy of Browser's page.

    Browser would fetch news, fonts and analytics. It may reach only this page and Neo4j.
    """
    uri = urlsplit(login.uri)
    address = uri.netloc if uri.port else f"{uri.netloc}:{_BOLT_PORT}"
    return (
        "default-src 'self' data: blob:; script-src 'self' 'unsafe-eval' blob:; "
        "style-src 'self' 'unsafe-inline'; frame-ancestors 'none'; "
        f"connect-src 'self' ws://{address} wss://{address}"
    )


def _connections(login: Login) -> dict[str, Any]:
    """Browser's saved connections, with this login.

    This and `_storage` have the shapes that the locked version of Browser saves.
    """
    name = "$$discovery"
    connection = {
        "id": name,
        "name": name,
        "type": "bolt",
        "host": login.uri,
        "username": login.user,
        "password": login.password,
        "authEnabled": True,
        "authenticationMethod": "NATIVE",
        "requestedUseDb": login.database,
    }
    return {"allConnectionIds": [name], "connectionsById": {name: connection}}


def _storage() -> dict[str, Any]:
    queries = {name: _titled(query.text) for name, query in named_queries().items()}
    return {
        "neo4j.settings": {
            "initCmd": queries["safari"],
            "allowCrashReports": False,
            "allowUserStats": False,
            "showWheelZoomInfo": False,
            "showSampleScripts": False,
        },
        "neo4j.udc": {"consentBannerShownCount": 99},
        "neo4j.documents": [{"id": name, "content": text} for name, text in queries.items()],
        "neo4j.grass": _style(),
    }


def _titled(text: str) -> str:
    """A named query with its version of Cypher, below the comment that is its title in Browser."""
    title, _, body = text.partition("\n")
    return f"{title}\n{versioned(body)}"


def _style() -> dict[str, dict[str, str]]:
    """Browser's style sheet: a caption, colour and size for each label.

    Of a node's labels the last rule wins, so the one that all our nodes share comes first.
    """
    arc = {"color": "#A5ABB6", "shaft-width": "1px", "font-size": "8px", "padding": "3px"}
    arc |= {"text-color-external": "#000000", "text-color-internal": "#FFFFFF", "caption": "<type>"}
    style = {"node": {"font-size": "10px", "border-width": "2px"}, "relationship": arc}
    for label, (caption, colour, size) in {
        "Petrilens": ("{meta}", "#A5ABB6", 50),
        **_NODES,
    }.items():
        style[f"node.{label}"] = {
            "caption": caption,
            "color": colour,
            "border-color": colour,
            "diameter": f"{size}px",
            "text-color-internal": "#2A2C34",
        }
    return style
