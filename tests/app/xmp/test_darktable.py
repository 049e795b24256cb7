"""Sidecars as the real darktable and exiv2 read and write them."""

import shutil
import sqlite3
import struct
import subprocess
from contextlib import closing

import numpy as np
import pytest
from photo_files import exif, exiftool, needs_exiftool, quadrants, saved, shows_quadrants
from PIL import Image
from sidecar_files import GRASS, LION, export, user_keywords

from petrilens.errors import PetrilensError
from petrilens.xmp.orientation import read_upright

pytestmark = [
    needs_exiftool,
    pytest.mark.skipif(not shutil.which("darktable-cli"), reason="darktable is not installed"),
]

QUERIES = {
    "photo": "SELECT flags & 7, datetime_taken, round(latitude, 5), history_end FROM images",
    "history": "SELECT operation, op_params, enabled FROM history ORDER BY num",
    "fields": "SELECT key, value FROM meta_data ORDER BY key",
    "labels": "SELECT color FROM color_labels",
    "tags": "SELECT name FROM tagged_images JOIN data.tags ON id = tagid ORDER BY name",
}


class Darktable:
    def __init__(self, folder):
        self.folder, self.imports = folder, 0
        folder.mkdir()

    def imported(self, photo, sidecars="never"):
        """What a new library knows of the photo after importing it, and the pixels it shows."""
        self.imports += 1
        library, shown = (self.folder / f"{self.imports}.{end}" for end in ("db", "png"))
        settings = {"write_sidecar_files": sidecars, "ui_last/import_last_tags_imported": "true"}
        command = ["darktable-cli", photo, shown, "--core", "--disable-opencl", "-t", "1"]
        command += ["--configdir", self.folder, "--cachedir", self.folder, "--library", library]
        command += [word for item in settings.items() for word in ("--conf", "=".join(item))]
        subprocess.run(command, check=True, capture_output=True)
        with closing(sqlite3.connect(library)) as database:
            database.execute("ATTACH ? AS data", [str(self.folder / "data.db")])
            known = {name: database.execute(query).fetchall() for name, query in QUERIES.items()}
        known["tags"] = {name for (name,) in known["tags"] if not name.startswith("darktable|")}
        return known, np.asarray(Image.open(shown).convert("RGB"))


@pytest.fixture
def darktable(tmp_path):
    return Darktable(tmp_path / "darktable")


@pytest.fixture
def photo(tmp_path):
    """On its side, with all that the user entered in Exif and IPTC."""
    path = saved(tmp_path / "a.jpg", quadrants().transpose(Image.Transpose.ROTATE_90), exif=exif())
    fields = ["-exif:artist=Zoe", "-exif:copyright=Zoe 2019", "-iptc:caption-abstract=At the lake"]
    fields += ["-datetimeoriginal=2019:07:04 10:20:30", "-subsectimeoriginal=25"]
    fields += ["-gpslatitude=10.5", "-gpslatituderef=N", "-gpslongitude=3", "-gpslongituderef=W"]
    exiftool("-overwrite_original", *fields, "-xmp:rating=3", "-iptc:keywords=Kenya", path)
    return path


def test_edits_rating_and_tags_outlive_an_export(darktable, photo):
    sidecar = photo.with_name("a.jpg.xmp")
    darktable.imported(photo, "on import")
    # darktable-cli cannot edit, so the edits go into its sidecar, which it then writes anew.
    text = sidecar.read_text().replace('xmp:Rating="3"', 'xmp:Rating="5" xmp:Label="Red"')
    text = text.replace('"ffffffff"', f'"{struct.pack("<i", 5).hex()}"')
    sidecar.write_text(text.replace("<rdf:li>Kenya<", "<rdf:li>People|Rose</rdf:li><rdf:li>Kenya<"))
    before, pixels = darktable.imported(photo, "on import")
    assert (before["photo"][0][0], before["tags"]) == (5, {"Kenya", "People|Rose"})
    assert before["labels"] and shows_quadrants(pixels)
    assert shows_quadrants(read_upright(photo).pixels)

    assert export(photo, [LION], create=False) == [sidecar]
    after, same = darktable.imported(photo, "on import")
    assert after == before | {"tags": before["tags"] | {"petrilens|animal|lion"}}
    assert np.array_equal(same, pixels)

    export(photo, [GRASS], create=False)  # darktable has listed each of our levels flat by now.
    assert b"animal" not in sidecar.read_bytes()
    assert user_keywords(photo) == {"Kenya", "Rose"}


def test_a_photo_with_no_sidecar_keeps_all_with_or_without_a_new_one(darktable, photo):
    before, _ = darktable.imported(photo)
    assert (before["photo"][0][0], len(before["fields"]), before["tags"]) == (3, 3, {"Kenya"})
    with pytest.raises(PetrilensError, match="no sidecar"):
        export(photo, [LION], create=False)
    assert not list(photo.parent.glob("*.xmp"))

    (sidecar,) = export(photo, [LION])
    if shutil.which("exiv2"):
        read = subprocess.run(["exiv2", "-px", sidecar], check=True, capture_output=True, text=True)
        assert "petrilens|animal|lion" in read.stdout and not read.stderr
    after, _ = darktable.imported(photo, "on import")
    assert after == before | {"tags": {"Kenya", "petrilens|animal|lion"}}

    exiftool("-overwrite_original", "-iptc:keywords=", photo)
    assert "darktable" in sidecar.read_text() and user_keywords(photo) == set()
