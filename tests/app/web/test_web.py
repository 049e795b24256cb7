"""The page's server: its guards, its pictures and its command."""

import json
import os
import shutil
import signal
import subprocess
import sys
from io import BytesIO
from pathlib import Path
from urllib.parse import urlsplit
from zipfile import ZipFile

import httpx
import numpy as np
import psutil
import pytest
from photo_files import dng, exif, quadrants, saved, shows_quadrants
from PIL import Image

from petrilens.kb.names import irregular_plural

POLICY = "Content-Security-Policy"


def tiles(client, **parameters):
    page = client.get("api/results", params=parameters).json()
    return {tile["name"]: tile for tile in page["tiles"]}


@pytest.mark.model
def test_only_the_page_itself_gets_an_answer(server, annotated, client):
    cat = tiles(client, q="cat")["cat.png"]["id"]
    parts = urlsplit(server.url)
    origin, verdict = f"http://{parts.netloc}", {"concept": "cat", "photos": [cat]}
    pictures = (f"photos/{cat}/{size}" for size in ("thumbnail", "original"))
    for path in ("", "core/store.js", "api/results", "api/disk", *pictures):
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
        is_kept = client.get(path).headers["Cache-Control"] != "no-store"
        assert is_kept == path.endswith(".js")
    assert client.post("api/reject", json=verdict, headers={"Origin": "null"}).status_code == 403
    assert client.get("api/undo").status_code == 404
    assert annotated.status().corrections == 0
    assert client.post("api/reject", json=verdict, headers={"Origin": origin}).json()["photos"] == 1

    assert client.get(server.url_once).headers["Location"] == parts.path
    assert client.get(server.url_once).status_code == 403

    for path, status in {
        "..%2Fapi.py": 404,
        "core/..%2F..%2Fapi.py": 404,
        f"photos/{'0' * 32}/original": 404,
        "api/archives/none": 404,
        "api/disk?path=/no/such/folder": 400,
        "api/disk?path=%00": 400,
        "photos/..%2F..%2Fneo4j/thumbnail": 404,
        "photos/cat.png/large": 400,
        f"photos/{'0' * 32}/large": 404,
        "api/results?truth=nan": 400,
        "api/results?q=taken:never": 400,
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
    [second] = client.get("api/tiles", params={"start": 1, "stop": 2}).json()["tiles"]
    assert second == found["a.jpg"]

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
    shown = client.get(f"photos/{tile['id']}/annotations").json()["photo"]
    assert shown["path"].endswith(tile["name"])
    assert client.get(f"photos/{tile['id']}/thumbnail").is_success
    assert client.get(f"photos/{tile['id']}/original").content == Path(odd).read_bytes()


def test_an_archive_keeps_namesakes_apart_and_counts_what_is_missing(library, client, album):
    (album / "other").mkdir()
    (album / "coffee.png").rename(album / "other" / "CAT.png")
    library.annotate(album, quick=True)
    ids = [tile["id"] for tile in tiles(client).values()]
    (album / "rocket.jpg").unlink()
    offer = client.post("api/archives", json={"photos": ids}).json()
    assert (offer["files"], offer["missing"]) == (2, 1)
    with ZipFile(BytesIO(client.get(f"api/archives/{offer['key']}").content)) as archive:
        assert archive.namelist() == ["cat.png", "CAT-2.png"]
        assert archive.read("CAT-2.png") == (album / "other" / "CAT.png").read_bytes()


def test_reading_leaves_the_revision_alone_and_any_write_moves_it(library, client, album):
    library.annotate(album, quick=True)
    cat, before = tiles(client, q="cat")["cat.png"]["id"], library.revision()
    reads = ("api/facets", "api/vocabulary", "api/duplicates", "api/uncertain?concept=cat&limit=1")
    for path in (*reads, f"photos/{cat}/annotations", f"photos/{cat}/explanation?q=cat"):
        client.get(path).raise_for_status()
    assert client.get("api/state").json()["revision"] == before
    library.cypher("MATCH (a:Annotation {concept: 'cat'}) DETACH DELETE a", write=True)
    assert library.revision() != before and not tiles(client, q="cat")


def test_a_raw_and_its_jpeg_count_once_in_months_and_facets(library, client, album):
    dng(album / "rocket.dng")
    library.annotate(album, quick=True)
    for query in ("", "not zebra"):
        found = client.get("api/results", params={"q": query, "sort": "date"}).json()
        assert sum(photos for _, photos in found["sections"]) == len(found["tiles"]) == 3
        types = client.get("api/facets", params={"q": query}).json()["facets"]["type"]
        assert dict(types) == {
            kind: len(library.search(f"type:{kind}")) for kind in ("photo", "raw")
        }
    assert library.timeline() == [(one.id, one.taken) for one in library.photos()]
    captions = library.cypher("MATCH (photo:Photo) RETURN photo.file_name AS name")
    assert {row["name"] for row in captions} == {file.name for file in album.iterdir()}


def test_the_disk_shows_folders_only(client, tmp_path):
    for name in ("b", "A", ".hidden", "@eaDir"):
        (tmp_path / "disk" / name).mkdir(parents=True)
    (tmp_path / "disk" / "secret.txt").touch()
    listed = client.get("api/disk", params={"path": str(tmp_path / "disk")}).json()
    assert [name for name, _ in listed["folders"]] == ["A", "b"]
    assert listed["parent"] == str(tmp_path.resolve())


def test_completion_is_given_the_plurals_that_do_not_start_with_their_names():
    names = ("person", "grey wolf", "woman", "puppy", "knife", "dog", "monkey", "giraffe")
    plurals = ["people", "grey wolves", "women", "puppies", "knives", None, None, None]
    assert list(map(irregular_plural, names)) == plurals


@pytest.mark.skipif(os.name != "posix", reason="it sends a signal")
def test_serve_prints_its_address_and_listens_on_loopback_until_ctrl_c(graph, run):
    command = [sys.executable, "-m", "petrilens", "serve", "--json"]

    def as_in_a_terminal():
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    with subprocess.Popen(command, stdout=subprocess.PIPE, preexec_fn=as_in_a_terminal) as process:
        try:
            url = json.loads(process.stdout.readline())["url"]
            assert httpx.get(f"{url}api/results", trust_env=False, timeout=120).json()["empty"]
            sockets = psutil.Process(process.pid).net_connections()
            port = urlsplit(url).port
            assert [one.laddr for one in sockets if one.status == "LISTEN"] == [("127.0.0.1", port)]
            taken = run("serve", "--port", port)
            assert taken.code == 1 and "Give another --port" in taken.err
            process.send_signal(signal.SIGINT)
            assert process.wait(60) == 130
        finally:
            process.kill()
