"""The page's server: its guards, its pictures and its command."""

import json
import os
import shutil
import signal
import subprocess
import sys
from io import BytesIO
from urllib.parse import urlsplit

import httpx
import numpy as np
import psutil
import pytest
from photo_files import dng, exif, quadrants, saved, shows_quadrants
from PIL import Image

from petrilens.web.server import Server

POLICY = "Content-Security-Policy"


@pytest.fixture
def server(library):
    with Server(library) as server:
        yield server


@pytest.fixture
def client(server):
    with httpx.Client(base_url=server.url, trust_env=False, timeout=120) as client:
        yield client


def tiles(client, **parameters):
    page = client.get("api/search", params=parameters).json()
    return {tile["name"]: tile for tile in page["tiles"]}


@pytest.mark.model
def test_only_the_page_itself_gets_an_answer(annotated, server, client):
    cat = tiles(client, q="cat")["cat.png"]["id"]
    parts = urlsplit(server.url)
    origin, verdict = f"http://{parts.netloc}", {"concept": "cat", "photos": [cat]}
    for path in ("", "main.js", "api/search", f"photos/{cat}/thumbnail"):
        assert "default-src 'none'" in client.get(path).raise_for_status().headers[POLICY]
        refused = [
            client.get(f"{origin}/{path}"),
            client.get(f"{origin}{parts.path[:-2]}é/{path}"),
            client.get(path, headers={"Host": f"elsewhere.example:{parts.port}"}),
            client.get(path, headers={"Origin": "http://elsewhere.example"}),
            client.get(path, headers={"Origin": "http://127.0.0.1:1"}),
            client.get(path, headers={"Origin": "null"}),
        ]
        assert {answer.status_code for answer in refused} == {403}
    assert client.post("api/reject", json=verdict, headers={"Origin": "null"}).status_code == 403
    assert client.get("api/undo").status_code == 405
    assert annotated.status().corrections == 0
    assert client.post("api/reject", json=verdict, headers={"Origin": origin}).json()["photos"] == 1

    assert client.get(server.url_once).headers["Location"] == parts.path
    assert client.get(server.url_once).status_code == 403

    for path, status in {
        "..%2Fapi.py": 404,
        "?name=../api.py": 404,
        "photos/..%2F..%2Fneo4j/thumbnail": 404,
        "photos/cat.png/large": 400,
        f"photos/{'0' * 32}/large": 404,
        "api/search?truth=nan": 400,
        "api/search?q=dog+and+or": 400,
        "api/concept?name=no+such+thing": 400,
    }.items():
        assert client.get(path).status_code == status, path
    by_path = client.post("api/confirm", json={"concept": "cat", "photos": ["/photos/cat.png"]})
    assert by_path.status_code == 400 and "\n" not in by_path.json()["error"]


@pytest.mark.model
def test_pictures_are_upright_and_leave_with_their_photos(library, client, tmp_path):
    folder = tmp_path.resolve() / "camera"
    on_its_side = quadrants(900, 600).transpose(Image.Transpose.ROTATE_90)
    jpeg = saved(folder / "a.jpg", on_its_side, exif=exif(6, "2020:01:01 10:00:00"))
    saved(folder / "b.heic", on_its_side, "HEIF", exif=exif(6, "2021:01:01 10:00:00"))
    dng(folder / "c.dng", orientation=6)
    library.annotate(folder)
    found = tiles(client)
    assert list(found) == ["b.heic", "a.jpg", "c.dng"]
    assert list(tiles(client, start=1, stop=2)) == ["a.jpg"]

    def pixels(name, size):
        answer = client.get(f"photos/{found[name]['id']}/{size}").raise_for_status()
        return np.asarray(Image.open(BytesIO(answer.content), formats=["JPEG"]))

    for size, shape in {"thumbnail": (400, 600, 3), "large": (600, 900, 3)}.items():
        for name in ("a.jpg", "b.heic"):
            assert pixels(name, size).shape == shape and shows_quadrants(pixels(name, size))
        raw = pixels("c.dng", size)
        assert len(raw) > len(raw[0]) and raw[:100].mean() > raw[-100:].mean() + 50

    def kept():
        return {file.stem for file in (library.folder / "thumbnails").iterdir()}

    assert kept() == {tile["id"] for tile in found.values()}
    jpeg.unlink()
    assert shows_quadrants(pixels("a.jpg", "large"))
    assert (library.prune(), library.forget(folder / "b.heic")) == (1, 1)
    assert client.get(f"photos/{found['b.heic']['id']}/thumbnail").status_code == 404
    assert kept() == {found["c.dng"]["id"]}

    [last] = tiles(client).values()
    library.forget(folder)
    client.get(f"photos/{last['id']}/thumbnail")  # From a page that still lists it.
    assert kept() == set()


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such a name")
@pytest.mark.model
def test_a_name_that_is_not_unicode_is_shown(library, client, album):
    odd = shutil.move(album / "cat.png", album / os.fsdecode(b"caf\xe9.png"))
    library.annotate(odd)
    [tile] = tiles(client).values()
    assert client.get(f"photos/{tile['id']}/annotations").json()["path"].endswith(tile["name"])
    assert client.get(f"photos/{tile['id']}/thumbnail").is_success


@pytest.mark.skipif(os.name != "posix", reason="it sends a signal")
def test_serve_prints_its_address_and_listens_on_loopback_until_ctrl_c(graph, run):
    command = [sys.executable, "-m", "petrilens", "serve", "--json"]

    def as_in_a_terminal():
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    with subprocess.Popen(command, stdout=subprocess.PIPE, preexec_fn=as_in_a_terminal) as process:
        try:
            url = json.loads(process.stdout.readline())["url"]
            assert httpx.get(f"{url}api/search", trust_env=False, timeout=120).json()["empty"]
            sockets = psutil.Process(process.pid).net_connections()
            port = urlsplit(url).port
            assert [one.laddr for one in sockets if one.status == "LISTEN"] == [("127.0.0.1", port)]
            taken = run("serve", "--port", port)
            assert taken.code == 1 and "Give another --port" in taken.err
            process.send_signal(signal.SIGINT)
            assert process.wait(60) == 130
        finally:
            process.kill()
