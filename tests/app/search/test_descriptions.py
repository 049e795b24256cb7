"""One library with people, locations, dates and a video, searched in every way."""

import json
from importlib.resources import files

import pytest
from photo_files import dng, noise, saved
from PIL import Image
from sidecar_files import listed, packet
from video_files import video

from petrilens.errors import UsageError

pytestmark = pytest.mark.model

PARIS, LYON, ROME = ("48,51.5N", "2,17.7E"), ("45,45.6N", "4,50.1E"), ("41,53.4N", "12,29.5E")


def shipped(name):
    return Image.open(files("skimage") / "data" / name).convert("RGB").resize((320, 240))


def xmp(date, position, people=(), flat=(), hierarchies=(), caption=(), model="", stars=0):
    fields = {"exif:DateTimeOriginal": date, "tiff:Model": model}
    fields |= {"exif:GPSLatitude": position[0], "exif:GPSLongitude": position[1]}
    more = "".join(f"<{name}>{text}</{name}>" for name, text in fields.items())
    more += listed("ext:PersonInImage", people) + listed("dc:description", caption, "Alt")
    declared = 'xmlns:exif="http://ns.adobe.com/exif/1.0/" xmlns:ext="http://iptc.org/std/Iptc4xmpExt/2008-02-29/"'
    return packet(flat, hierarchies, more=more).replace(
        b'xmp:Rating="4"', f'xmp:Rating="{stars}" {declared}'.encode()
    )


@pytest.fixture
def folder(small, tmp_path):
    folder = tmp_path.resolve() / "zebra" / "Pictures"
    emma = xmp("2019-05-01", PARIS, ["Emma Smith"], caption=["Grandma's 80th birthday"], stars=5)
    saved(folder / "2019 Loire trip" / "emma.jpg", shipped("chelsea.png"), xmp=emma)
    both = xmp("2021-07-01", PARIS, ["Emma Smith"], [], ["People|Tom"], model="Lion X1", stars=3)
    saved(folder / "both.jpg", shipped("coffee.png"), xmp=both)
    rome = xmp(
        "2020-07-01",
        ROME,
        ["Emma"],
        ["Things/lighthouse"],
        ["Places|USA"],
        ["夏休みの海"],
        "Lion X1 Pro",
        -1,
    )
    saved(folder / "rome.jpg", shipped("chelsea.png").rotate(5), xmp=rome)
    pair = xmp("2023-01-01", LYON, ["Tom"])
    saved(folder / "IMG_0042.jpg", noise(), xmp=pair)
    dng(folder / "IMG_0042.dng").with_suffix(".xmp").write_bytes(pair)
    video(
        folder / "VID_20220304_050607.mp4",
        list(map(shipped, ["coffee.png", "rocket.jpg", "chelsea.png"])),
    )
    assert small.annotate(folder, quick=True).added == 6
    return folder


def found(library, query):
    return " ".join(sorted({one.path.stem.split("_")[0] for one in library.search(query)}))


def test_filters_bare_words_facets_and_videos(small, folder, run, monkeypatch):
    expected = {
        "Emma in Paris without Tom": "emma",
        "cat in France 2019..2021": "emma",
        "emma smith": "both emma",
        "person:emma": "both emma rome",
        "person:Tom": "IMG both",
        "person:emm": "",
        "location:ile-de-france": "both emma",
        'location:"Lyon, France"': "IMG",
        'location:"united states"': "rome",
        "Italy or Lyon": "IMG rome",
        'caption:"birthday grandma"': "emma",
        "caption:夏休み": "rome",
        "Grandma": "emma",
        "Loire": "emma",
        "keyword:lighthouse": "rome",
        "camera:x1": "both rome",
        "X1 Pro": "rome",
        "lion": "",
        "zebra": "",
        "rating:4..": "emma",
        "rating:3": "both",
        "rating:0": "IMG VID",
        "rating:-1": "rome",
        "rating:1..3 or type:raw": "IMG both",
        "name:img_004": "IMG",
        "name:*M?.JPG": "emma rome",
        "name:loire": "",
        'in:"2019 loire trip"': "emma",
        "type:video cat": "VID",
        "type:video 2022": "VID",
        "type:photo cat": "emma rome",
    }
    assert {query: found(small, query) for query in expected} == expected
    for most in (1, 2):  # As in a large library, where each filter has many matches.
        with monkeypatch.context() as patch:
            patch.setattr("petrilens.search.query._MAX_LISTED", most)
            some = [query for query in expected if " in " in query or "rating:4" in query]
            assert [found(small, query) for query in some] == [expected[query] for query in some]
    for query in ("rating:6", "rating:4..2", "rating:..", "type:gif", "caption:!", "location:,"):
        with pytest.raises(UsageError):
            small.search(query)

    moments = [
        small.search(f"type:video {one}")[0].at // 2 for one in ("coffee", "rocket", "animal")
    ]
    assert moments == [0, 1, 2]
    assert 4 <= run("search", "type:video cat", "--json").rows[0]["at"] < 6
    assert small.search('type:video "a tabby with green eyes"', min_truth=0.2)[0].at >= 4
    assert small.search("name:emma")[0].at is None

    facets = small.facets()
    assert facets["person"] == [("Emma", 3), ("Emma Smith", 2), ("Tom", 2)]
    for key, values in facets.items():
        assert values == [(text, len(small.search(f'{key}:"{text}"'))) for text, _ in values] != []
    french = [match.id for match in small.search("location:France")]
    assert dict(small.facets(french)["person"]) == {"Emma Smith": 2, "Tom": 2}
    assert not any(small.facets([]).values())

    [shown] = run("show", folder / "both.jpg", "--json").rows
    assert (shown["people"], shown["keywords"], shown["rating"]) == (
        ["Emma Smith", "Tom"],
        ["Tom"],
        3,
    )
    assert (shown["location"], shown["camera"]) == ("Paris, Île-de-France, France", "Lion X1")
    assert small.show(next(folder.glob("*.mp4"))).duration == pytest.approx(6)
    joined = """MATCH (:Location {text: 'Paris'})<-[:TAKEN_IN]-(photo)-[:HAS_PERSON]->(p:Person)
    MATCH (photo)-[:HAS_ANNOTATION]->(a {concept: 'cat'}) WHERE a.truth > 0.5
    RETURN p.text AS name"""
    assert small.cypher(joined) == [{"name": "Emma Smith"}]
    small.forget(folder)
    assert small.cypher("MATCH (n) WHERE n.tag IS NOT NULL OR n:Folder RETURN n") == []


def test_rules_follow_the_files_and_an_older_library_needs_no_model(small, folder, monkeypatch):
    small.teach("keeper", query="(person:Emma rating:4..) or in:best or taken:1987")
    assert found(small, "keeper") == "emma"
    (folder / "rome.jpg.xmp").write_bytes(packet())
    (folder / "best").mkdir()
    (folder / "both.jpg").rename(folder / "best" / "both.jpg")
    takeout = {"photoTakenTime": {"timestamp": "550000000"}}
    next(folder.glob("*.mp4")).with_suffix(".mp4.json").write_text(json.dumps(takeout))
    assert small.annotate(quick=True).added == 0
    assert found(small, "keeper") == "VID both emma rome"

    before = small.facets(), small.photos()
    small.cypher("MATCH (n) WHERE n.tag IS NOT NULL DETACH DELETE n", write=True)
    small.cypher(
        """MATCH (n:Photo|File) WHERE n.duration IS NULL REMOVE n.metadata, n.thumbnail, n.taken
        SET n.sources = [one IN n.sources WHERE one =~ '(embeddings|keywords)=.*']""",
        write=True,
    )
    monkeypatch.setattr("petrilens.vision.siglip.encoder.shared_encoder", None)
    assert small.annotate(quick=True).added == 0
    assert (small.facets(), small.photos()) == before
