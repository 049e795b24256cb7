"""What stands between the network and the photos: the token, and the Host and Origin checks.

The token is the first part of every path. A cookie would also go to every other port of this host.
"""

import secrets

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

HOST = "127.0.0.1"

_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "media-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
    "require-trusted-types-for 'script'"
)
_HEADERS = (
    (b"content-security-policy", _POLICY.encode()),
    (b"cross-origin-opener-policy", b"same-origin"),
    (b"cross-origin-resource-policy", b"same-origin"),
    (b"referrer-policy", b"same-origin"),
    (b"x-content-type-options", b"nosniff"),
)


class Guard:
    """Passes on the requests of the page itself, with the token taken off their paths.

    `ticket` leads to the token once. It is for a browser's command line, which others can read.
    """

    def __init__(self, app: ASGIApp, port: int) -> None:
        self.token = secrets.token_urlsafe(24)
        self.ticket = secrets.token_urlsafe(24)
        self._redeemed = False
        self._app = app
        suffix = "" if port == 80 else f":{port}"
        self._hosts = {f"{HOST}{suffix}", f"localhost{suffix}"}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message.get("headers", ()), *_HEADERS]
                # `forget` cannot reach into a browser's cache.
                MutableHeaders(scope=message).setdefault("cache-control", "no-store")
            await send(message)

        offered, slash, rest = scope["path"].removeprefix("/").partition("/")
        app = self._diverted(Headers(scope=scope), offered, bool(slash)) or self._app
        await app({**scope, "path": f"/{rest}"}, receive, guarded)

    def _diverted(self, headers: Headers, offered: str, has_slash: bool) -> Response | None:
        """The refusal or the redirect for a request, or None if it may pass."""
        host = headers.get("host")
        if host not in self._hosts or set(headers.getlist("origin")) - {f"http://{host}"}:
            return PlainTextResponse("petrilens answers only its own page, on this machine.", 403)
        if _same(offered, self.token):
            return None if has_slash else RedirectResponse(f"/{self.token}/")
        if _same(offered, self.ticket) and not self._redeemed:
            self._redeemed = True
            return RedirectResponse(f"/{self.token}/")
        return PlainTextResponse("Open the whole address that `petrilens serve` printed.", 403)


def _same(offered: str, secret: str) -> bool:
    return secrets.compare_digest(offered.encode(errors="replace"), secret.encode())
