"""What other programs write is read back, in every format and however it was saved."""

import json
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import datetime

import imagecodecs
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from photo_files import dng, exif, exiftool, needs_exiftool, noise, quadrants, saved
from PIL import Image
from sidecar_files import LION, export, first_release_sidecar, packet
from video_files import video

from petrilens.kb.descriptions import Description, Face
from petrilens.metadata.dates import date_in_name
from petrilens.metadata.gazetteer import shared_gazetteer
from petrilens.sources.contract import PhotoFile
from petrilens.sources.keywords import FileKeywords
from petrilens.sources.metadata import FileMetadata
from petrilens.xmp.dates import parse_date

KINDS = {"jpg": "JPEG", "png": "PNG", "tif": "TIFF", "webp": "WEBP", "heic": "HEIF", "avif": "AVIF"}
NOON = datetime(2014, 6, 20, 12, 0, 5)
EXIF = 'xmlns:exif="http://ns.adobe.com/exif/1.0/"'


def described(path):
    source = FileMetadata()
    found = source.extract(PhotoFile(path))
    assert source.unpack(source.pack(found)) == found
    return found


def keywords(path):
    return sorted(path[-1] for path in FileKeywords().extract(PhotoFile(path)).paths)


def dated(date):
    return packet(more=f"<exif:DateTimeOriginal {EXIF}>{date}</exif:DateTimeOriginal>")


def photos(folder, *suffixes):
    makers = {
        "jxl": lambda path: path.write_bytes(imagecodecs.jpegxl_encode(np.asarray(quadrants()))),
        "dng": lambda path: dng(path, preview=noise()),
        "gif": lambda path: saved(path, kind="GIF"),
        "mp4": lambda path: video(path, [quadrants()]),
        "mov": lambda path: video(path, [quadrants()]),
    }
    paths = [folder / f"{suffix}.{suffix}" for suffix in suffixes]
    for suffix, path in zip(suffixes, paths, strict=True):
        makers[suffix](path) if suffix in makers else saved(path, kind=KINDS[suffix])
    return paths


def write(paths, tags):
    exiftool(
        "-m", "-overwrite_original", *(f"-{name}={value}" for name, value in tags.items()), *paths
    )


@needs_exiftool
def test_xmp_in_every_format_and_in_a_sidecar(tmp_path):
    paths = photos(tmp_path, *KINDS, "jxl", "dng", "gif", "mp4", "mov")
    region = (
        "{RegionList=[{Name=Zoë Li,Type=Face,Area={X=0.5,Y=0.25,W=0.2,H=0.1,Unit=normalized}}]}"
    )
    tags = {
        "Subject": "夏休み",
        "PersonInImage": "Tom",
        "Title": "Tea",
        "Description": "Café & <cake>",
    }
    tags |= {"DateTimeOriginal": f"{NOON}+02:00", "Rating": 4, "Make": "Canon", "Model": "Canon R5"}
    tags |= {"GPSLatitude": -33.8568, "GPSLongitude": 151.2153, "RegionInfo": region}
    write([*paths], tags := {f"xmp:{name}": value for name, value in tags.items()})
    write([tmp_path / "bare.jpg.xmp"], tags)
    paths.append(saved(tmp_path / "bare.jpg"))
    with ThreadPoolExecutor(4) as pool:
        for path, found in zip(paths * 4, pool.map(described, paths * 4), strict=True):
            assert (found.taken, found.people, found.rating) == (NOON, ("Tom", "Zoë Li"), 4), path
            assert (found.title, found.caption) == ("Tea", "Café & <cake>")
            assert found.faces == (Face("Zoë Li", (0.4, 0.2, 0.6, 0.3)),)
            assert found.location == "Sydney, New South Wales, Australia"
            assert found.type == {"dng": "raw", "mp4": "video", "mov": "video"}.get(
                path.stem, "photo"
            )
            assert (keywords(path), found.camera.split()[-2:]) == (["夏休み"], ["Canon", "R5"])


@needs_exiftool
def test_exif_in_every_format(tmp_path):
    paths = photos(tmp_path, *KINDS, "jxl", "dng")
    tags = {"DateTimeOriginal": NOON, "SubSecTimeOriginal": "25", "ImageDescription": "Grüße"}
    tags |= {"Make": "NIKON CORPORATION", "Model": "NIKON D750", "LensModel": "50mm f/1.8"}
    tags |= {"XPKeywords": "Åre;ski", "XPTitle": "Snö", "Rating": 5}
    tags |= {
        "GPSLatitude": 40.758,
        "GPSLatitudeRef": "N",
        "GPSLongitude": 73.9855,
        "GPSLongitudeRef": "W",
    }
    write(paths, {f"exif:{name}": value for name, value in tags.items()})
    for path in paths:
        found = described(path)
        assert (found.taken, found.dated_by) == (NOON.replace(microsecond=250_000), "file"), path
        assert (found.camera, found.lens, found.rating) == ("NIKON D750", "50mm f/1.8", 5)
        assert (found.title, found.caption, keywords(path)) == ("Snö", "Grüße", ["ski", "Åre"])
        assert found.location == "New York City, New York, United States"
        assert found.position == pytest.approx((40.758, -73.9855))


@needs_exiftool
@pytest.mark.parametrize("charset", [{}, {"CodedCharacterSet": "UTF8"}])
def test_iptc_in_either_encoding(tmp_path, charset):
    paths = photos(tmp_path, "jpg", "png", "tif", "dng")
    tags = {"Keywords": "Zoë", "Caption-Abstract": "Café", "ObjectName": "Tea", "City": "Tromsø"}
    tags |= {
        "Country-PrimaryLocationCode": "NO",
        "DateCreated": "2014:06:20",
        "TimeCreated": "12:00:05+01:00",
    }
    write(paths, {f"iptc:{name}": value for name, value in (charset | tags).items()})
    for path in paths:
        found = described(path)
        assert (found.taken, found.title, found.caption) == (NOON, "Tea", "Café"), path
        assert (found.location, keywords(path)) == ("Tromsø, Norway", ["Zoë"])


@pytest.mark.skipif(not shutil.which("exiv2"), reason="exiv2 is not installed")
def test_what_exiv2_writes(tmp_path):
    paths = photos(tmp_path, "jpg", "png", "tif", "webp", "dng")
    region = "Xmp.MP.RegionInfo/MPRI:Regions"
    commands = [
        "set Exif.Photo.DateTimeOriginal 2014:06:20 12:00:05",
        "set Exif.Image.Orientation 6",
        "set Xmp.dc.subject Zoë",
        "set Xmp.dc.description lang=x-default Café",
        "set Xmp.photoshop.Country USA",
        f'set {region} XmpBag ""',
        f"set {region}[1]/MPReg:PersonDisplayName Emma",
        f"set {region}[1]/MPReg:Rectangle 0.1, 0.2, 0.3, 0.1",
    ]
    subprocess.run(["exiv2", "-q", *(f"-M{one}" for one in commands), *paths], check=True)
    for path in paths:
        found = described(path)
        assert (found.taken, found.caption, keywords(path)) == (NOON, "Café", ["Zoë"]), path
        assert (found.location, found.faces) == (
            "United States",
            (Face("Emma", (0.7, 0.1, 0.8, 0.4)),),
        )


def test_a_videos_own_tags(tmp_path):
    apple = {"creationdate": "2014-06-20T12:00:05+0200", "make": "Apple", "model": "iPhone 15"}
    apple |= {"location.ISO6709": "+48.8584+002.2945+035.000/"}
    tags = {f"com.apple.quicktime.{name}": text for name, text in apple.items()}
    found = described(video(tmp_path / "a.mov", [quadrants()], tags=tags))
    assert (found.taken, found.camera) == (NOON, "Apple iPhone 15")
    assert found.location == "Paris, Île-de-France, France"
    tags = {"creation_time": NOON.astimezone().isoformat(), "title": "Tea"}
    found = described(video(tmp_path / "a.mkv", [quadrants()], tags=tags))
    assert (found.taken, found.title) == (NOON, "Tea")
    assert described(video(tmp_path / "a.mp4", [quadrants()])).taken is None


@pytest.mark.parametrize(
    ("original", "digitized", "modified", "taken"),
    [
        ("2014:06:20 12:00:05+0000", "2002:12:08 12:00:00", "2020:01:01 10:00:00", NOON),
        ("2014:06:20 24:15:00", None, None, datetime(2014, 6, 20, 0, 15)),
        ("2014/06/20 12:00:05", None, None, NOON),
        ("0000:00:00 00:00:00", "2014:06:20 12:00:05", None, NOON),
        ("    :  :     :  :  ", "2002:12:08 12:00:00", "2014:06:20 12:00:05", NOON),
        ("1970:01:01 00:00:00", None, None, None),
        ("1970:01:01 01:00:07", "1904:01:01 00:00:00", "2000:01:01 00:00:00", None),
        ("2014:02:30 12:00:00", "4501:01:01 00:00:00", None, None),
    ],
)
def test_dates_as_cameras_write_them(tmp_path, original, digitized, modified, taken):
    tags = Image.Exif()
    tags[0x8769] = {tag: text for tag, text in ((0x9003, original), (0x9004, digitized)) if text}
    tags.update({0x0132: modified} if modified else {})
    assert described(saved(tmp_path / "a.jpg", exif=tags)).taken == taken


def test_the_order_of_dates(tmp_path):
    photo = saved(tmp_path / "IMG_20180101_101010.jpg", exif=exif(1, "2010:01:01 10:00:00"))
    (sidecar := photo.with_suffix(".xmp")).write_bytes(dated("1987-07"))
    takeout = photo.with_suffix(".jpg.json")
    takeout.write_text(json.dumps({"photoTakenTime": {"timestamp": str(int(NOON.timestamp()))}}))
    years = []
    for remove in (sidecar.unlink, lambda: saved(photo), takeout.unlink, list):
        years.append((described(photo).taken.year, described(photo).dated_by))
        remove()
    assert years == [(1987, "sidecar"), (2010, "file"), (2014, "takeout"), (2018, "name")]


def test_what_an_export_copied_is_no_correction(tmp_path):
    photo = saved(tmp_path / "a.jpg", xmp=packet())
    export(photo, [LION])
    saved(photo, xmp=packet().replace(b'Rating="4"', b'Rating="2"'), exif=exif(1, f"{NOON}"))
    assert described(photo).rating == 2
    photo.with_suffix(".jpg.xmp").write_bytes(
        first_release_sidecar([], [LION], "2001-02-03T04:05:06")
    )
    assert described(photo).taken == NOON


@pytest.mark.parametrize(
    ("name", "taken"),
    [
        ("IMG_20140620_120005.jpg", NOON),
        ("PXL_20140620_120005123.MP.jpg", NOON),
        ("20140620120005.mp4", NOON),
        ("signal-2014-06-20-120005_002.jpeg", NOON),
        ("photo_2014-06-20_12-00-05.jpg", NOON),
        ("Screenshot_2014-06-20-12-00-05-123_com.app.jpg", NOON),
        ("WhatsApp Image 2014-06-20 at 12.00.05 (1).jpeg", NOON),
        ("Bildschirmfoto 2014-06-20 um 12.00.05.png", NOON),
        ("Screenshot 2014-06-20 at 1.00.05\u202fPM.png", NOON.replace(hour=13)),
        (f"FB_IMG_{int(NOON.timestamp())}123.jpg", NOON),
        ("IMG-20140620-WA0012.jpg", datetime(2014, 6, 20)),
        ("2014-06-20 beach 0042.jpg", datetime(2014, 6, 20)),
        ("DSC_2014.jpg", None),
        ("000020140620.jpg", None),
        ("20141320_120005.jpg", None),
        ("20140620-1b2c-4d5e-8f90-a1b2c3d4e5f6.jpg", None),
        ("ab20140620cdef0123456789abcdef01.jpg", None),
    ],
)
def test_dates_in_names(name, taken):
    assert date_in_name(name) == taken


@given(st.datetimes(datetime(1826, 1, 1)), st.text(max_size=30))
def test_any_date_is_read_back_and_no_text_breaks_the_readers(time, text):
    assert parse_date(time.isoformat()) == (time, "")
    assert parse_date(f"{time:%Y:%m:%d %H:%M:%S}-05:00") == (time.replace(microsecond=0), "-05:00")
    parse_date(f"{time.year}{text}")
    date_in_name(f"{time:%Y%m%d}{text}")


@pytest.mark.parametrize(
    ("photo", "name"),
    [
        ("a.jpg", "a.jpg.json"),
        ("a.jpg", "a.json"),
        ("a.jpg", "a.jpg.supplemental-metadata.json"),
        ("a.jpg", "a.jpg.suppl.json"),
        ("a-edited.jpg", "a.jpg.supplemental-metadata.json"),
        ("a-bearbeitet(1).jpg", "a.jpg(1).json"),
        ("a(2).jpg", "a.jpg.supplemental-metadata(2).json"),
        ("x" * 30 + ".jpg", "x" * 30 + ".jpg.supplementa.json"),
        ("x" * 60 + ".jpg", "x" * 46 + ".json"),
    ],
)
def test_takeout_by_any_name(tmp_path, photo, name):
    content = {"photoTakenTime": {"timestamp": str(int(NOON.timestamp()))}}
    (tmp_path / name).write_text(json.dumps(content))
    assert described(saved(tmp_path / photo)).taken == NOON
    assert described(saved(tmp_path / "a(7).jpg")).taken is None


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_sidecars_and_takeout_read_the_same_however_saved(tmp_path, encoding, newline):
    content = {"photoTakenTime": {"timestamp": NOON.timestamp()}, "description": "Café"}
    content |= {"people": [{"name": "Zoë"}], "geoData": {"latitude": 0.0, "longitude": 0.0}}
    text = json.dumps(content, indent=1, ensure_ascii=False)
    (tmp_path / "a.jpg.json").write_text(text, encoding, newline=newline)
    (tmp_path / "b.jpg.xmp").write_text(
        f"\n{dated(NOON.isoformat()).decode()}\n", encoding, newline=newline
    )
    plain = Description("photo", NOON, "takeout", ("Zoë",), caption="Café")
    assert described(saved(tmp_path / "a.jpg")) == plain
    assert described(saved(tmp_path / "b.jpg")) == replace(
        Description("photo", NOON, "sidecar"), rating=4
    )


@pytest.mark.parametrize(
    "text", ["", "[]", "{", '{"photoTakenTime": 5, "people": [1], "geoData": []}']
)
def test_a_broken_takeout_file_says_nothing(tmp_path, text):
    (tmp_path / "a.jpg.json").write_text(text)
    assert described(saved(tmp_path / "a.jpg")) == Description("photo")


@pytest.mark.parametrize(
    ("written", "read"),
    [
        (["holiday, lighthouse"], ["holiday", "lighthouse"]),
        (["a; b, c", "d"], ["a", "b, c", "d"]),
        (["Smith, John", "AC/DC"], ["AC/DC", "Smith, John"]),
        (["10,000 steps"], ["10,000 steps"]),
    ],
)
def test_joined_keywords(tmp_path, written, read):
    assert keywords(saved(tmp_path / "a.jpg", xmp=packet(written))) == read


def test_a_cameras_filler_is_no_caption(tmp_path):
    for text in ("OLYMPUS DIGITAL CAMERA  ", "SONY DSC", "default", "   "):
        (tags := Image.Exif())[0x010E] = text
        assert described(saved(tmp_path / "a.jpg", exif=tags)).caption is None


@pytest.mark.parametrize(
    ("position", "names"),
    [
        ((48.8867, 2.3431), ("Paris", "France")),
        ((48.8049, 2.1204), ("Versailles", "France")),
        ((40.7440, -74.0324), ("Hoboken", "United States")),
        ((37.5665, 126.978), ("Seoul", "South Korea")),
        ((-2.33, 34.83), ("", "Tanzania")),
        ((-16.8, -179.99), ("", "Fiji")),
        ((-40.0, -130.0), None),
    ],
)
def test_a_position_becomes_a_city_and_a_country(position, names):
    found = shared_gazetteer().locate(*position)
    assert (found and (found.city, found.country)) == names


def test_the_shared_cases_and_files(shared):
    def dates(folder):
        return {
            one.stem: f"{described(one).taken}" for one in (shared / "cases" / folder).glob("*.jpg")
        }

    odd = dates("odd-dates")
    assert odd.pop("epoch") == "None" and {date[:10] for date in odd.values()} == {"2014-06-20"}
    assert {date[:4] for date in dates("sidecar-date").values()} == {"1987"}
    assert [date[:7] for date in dates("takeout-dates").values()] == ["2016-05"] * 3
    phone = described(next((shared / "files").rglob("IMG_5195.HEIC")))
    assert f"{phone.taken}".startswith("2021-04-11 15:47:53") and "iPhone" in phone.camera
