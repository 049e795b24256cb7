"""A web server on loopback that stands in for a repository of downloads."""

import hashlib
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from petrilens.cache.downloads import PinnedFile


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append(self.headers)
        data = self.server.files.get(self.path.rpartition("/")[2])
        if data is None:
            self.send_error(404)
            return
        wanted = self.headers["Range"] if self.server.has_ranges else None
        data = data[int(wanted.removeprefix("bytes=").rstrip("-")) :] if wanted else data
        self.send_response(206 if wanted else 200)
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        self.wfile.write(data[: self.server.drops_after])

    def log_message(self, *_):
        pass


@contextmanager
def file_server(files):
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.files, server.requests, server.has_ranges, server.drops_after = files, [], True, None
        server.url = f"http://127.0.0.1:{server.server_port}"
        server.pins = [
            PinnedFile(name, len(data), hashlib.sha256(data).hexdigest())
            for name, data in files.items()
        ]
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        try:
            yield server
        finally:
            server.shutdown()
