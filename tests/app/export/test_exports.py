import csv
import subprocess
import sys
from dataclasses import replace
from pathlib import Path
from weakref import WeakSet

import numpy as np
import pytest
from photo_files import exif, quadrants, saved
from PIL import Image
from pycocotools.coco import COCO

from petrilens.cli import main
from petrilens.errors import PetrilensError
from petrilens.export.coco import export_coco
from petrilens.export.csv import export_csv
from petrilens.export.masks import export_masks
from petrilens.export.records import MISSING, ExportedAnnotation, ExportedPhoto
from petrilens.export.registry import EXPORTS, find_export
from petrilens.export.xmp import export_xmp
from petrilens.files.atomic import write_atomically
from petrilens.inference.findings import RegionClass
from petrilens.view.drawing import draw_overlay, save_overlay
from petrilens.vision.sight import GRID

HALVES = np.repeat(np.arange(2, dtype=np.uint8), GRID * GRID // 2).reshape(GRID, GRID)
TRUTHS = {"sky": (0.9, 0), "grass": (0, 0.4), "void": (1, 1)}


def exported(path):
    """Sky above grass, stored on its side."""
    saved(path, quadrants().transpose(Image.Transpose.ROTATE_90), "PNG", exif=exif(6))
    return ExportedPhoto(
        paths=(path,),
        width=96,
        height=64,
        annotations=(ExportedAnnotation("sky", 0.9, "image", "user"),),
        labels=HALVES,
        regions=(RegionClass("sky", 0.9), RegionClass("grass", 0.4)),
        region_truths=lambda names: np.array([TRUTHS.get(name, (0, 0)) for name in names]).T,
    )


@pytest.mark.parametrize("export", EXPORTS, ids=lambda export: export.name)
def test_each_registered_export_has_a_command(export, capsys):
    assert main(["export", export.name, "--help"]) == 0
    shown = capsys.readouterr().out
    assert export.help in shown and "--query" in shown and shown.count("--min-truth") == 1


def test_a_registered_export_is_given_paths_and_the_cut_off(tmp_path):
    write = find_export("coco").writer(0.5, file=str(tmp_path / "a.json"))
    assert write([exported(tmp_path / "a.jpg")]).written == (tmp_path / "a.json",)
    assert len(COCO(tmp_path / "a.json").anns) == 1
    with pytest.raises(PetrilensError, match="xmp, csv"):
        find_export("records")


def test_csv_cells_are_never_formulas(tmp_path):
    names = ["=1+1", " @x", 'a,"é"', "a;=1"]
    notes = tuple(ExportedAnnotation(name, 0.5, "image", "user") for name in names)
    export_csv([ExportedPhoto((Path("/caf\udce9.jpg"),), 1, 1, None, notes)], tmp_path / "a.csv")
    rows = list(csv.DictReader((tmp_path / "a.csv").read_text("utf-8-sig").splitlines()))
    assert [row["concept"] for row in rows] == ["'=1+1", "' @x", 'a,"é"', "a;'=1"]
    assert (rows[0]["path"], rows[0]["truth"]) == ("/caf\ufffdE9.jpg", "0.500")


def test_coco_is_read_by_pycocotools(tmp_path):
    photo = exported(tmp_path / "a.jpg")
    gone = replace(photo, paths=(tmp_path / "gone.jpg",))
    report = export_coco([gone, photo, photo], tmp_path / "a.json", min_truth=0.5)
    assert (report.photos, [item.reason for item in report.skipped]) == (2, [MISSING])
    coco = COCO(tmp_path / "a.json")
    (sky,) = coco.imgToAnns[2]
    assert (coco.cats[sky["category_id"]]["name"], sky["score"]) == ("sky", 0.9)
    assert (sky["bbox"], sky["area"]) == ([0, 0, 96, 32], 96 * 32)
    assert coco.annToMask(sky)[:32].all()


@pytest.mark.parametrize(("padding", "mode"), [(252, "L"), (253, "I;16"), (400, "I;16")])
def test_mask_values_are_lines_of_the_class_list(tmp_path, padding, mode):
    names = ["void", "grass", *(f"class{n}" for n in range(padding)), "sky"]
    (tmp_path / "list.txt").write_text("\n".join(names))
    photos = [exported(tmp_path / "photos" / name) for name in ("x/a.b.jpg", "y/z/a.b.jpg")]
    export_masks(photos, tmp_path / "out", tmp_path / "list.txt")
    for name in ("x/a.b.png", "y/z/a.b.png"):
        with Image.open(tmp_path / "out" / name) as mask:
            assert (mask.mode, mask.size) == (mode, (96, 64))
            assert (np.asarray(mask) == np.repeat([padding + 2, 1], 32)[:, None]).all()


def test_masks_overwrite_nothing_and_list_their_classes(tmp_path):
    photos = [exported(tmp_path / name) for name in ("a.png", "b.jpg", "b.jpeg")]
    original = (tmp_path / "a.png").read_bytes()
    report = export_masks(photos, tmp_path)
    assert report.written == (tmp_path / "b.png",)
    assert [item.path.name for item in report.skipped] == ["a.png", "b.jpeg"]
    assert (tmp_path / "a.png").read_bytes() == original
    assert (tmp_path / "classes.txt").read_text() == "grass\nsky\n"


def test_masks_hold_one_photo_at_a_time(tmp_path):
    alive, held = WeakSet(), []

    class Photos:
        def __iter__(self):
            for number in range(6):
                alive.add(photo := exported(tmp_path / "photos" / f"{number}.jpg"))
                held.append(len(alive))
                yield photo

    assert export_masks(Photos(), tmp_path / "out").photos == 6
    assert max(held) <= 2


def test_one_bad_sidecar_does_not_stop_the_export(tmp_path):
    photos = [exported(tmp_path / name) for name in ("a.jpg", "b.jpg")]
    (tmp_path / "a.xmp").write_text("<")
    first, second = export_xmp(photos, create=True), export_xmp(photos)
    assert (first.written, len(first.skipped)) == ((tmp_path / "b.jpg.xmp",), 1)
    assert (second.photos, second.unchanged) == (0, 1)


def test_an_overlay_tints_only_captioned_regions(tmp_path):
    path = saved(tmp_path / "a.png", Image.new("RGB", (640, 400), "grey"), "PNG")
    pixels = np.asarray(draw_overlay(path, HALVES, ["sky 0.90", ""]))
    assert (pixels[220:] == 128).all()
    assert (pixels[:180] != 128).any(axis=2).mean() > 0.99
    assert (pixels[:200].min(axis=2) > 240).any()


@pytest.mark.parametrize("name", ["out.png", "out.jpg", "out.webp"])
def test_an_overlay_replaces_only_an_overlay(tmp_path, name):
    for width in (10, 20):
        save_overlay(quadrants(width), tmp_path / name)
    with Image.open(tmp_path / name) as overlay:
        assert overlay.width == 20
    with pytest.raises(PetrilensError, match="never replaced"):
        save_overlay(quadrants(), saved(tmp_path / name))


@pytest.mark.parametrize("export", [export_csv, export_coco])
def test_no_export_replaces_a_photo_under_another_name(tmp_path, export):
    (tmp_path / "link.txt").symlink_to(saved(tmp_path / "photo"))
    with pytest.raises(PetrilensError, match="never replaced"):
        export([], tmp_path / "link.txt")


def test_a_failed_write_leaves_the_old_file_and_no_other(tmp_path):
    path = tmp_path / "a.csv"
    path.write_text("old")
    with pytest.raises(PetrilensError, match="no space"), write_atomically(path) as file:
        file.write(b"half")
        raise OSError(28, "No space left on device")
    assert [entry.read_text() for entry in tmp_path.iterdir()] == ["old"]


KILLED_IN_A_WRITE = """
import pathlib, sys, psutil
from petrilens.files.atomic import write_atomically
with write_atomically(pathlib.Path(sys.argv[1])):
    psutil.Process().kill()
"""


def test_the_next_write_clears_the_draft_of_a_killed_one_and_not_of_a_running_one(tmp_path):
    path = tmp_path / "a.csv"
    subprocess.run([sys.executable, "-c", KILLED_IN_A_WRITE, path])
    [abandoned] = tmp_path.iterdir()
    assert abandoned != path
    with write_atomically(path) as file:
        file.write(b"whole")
        assert not abandoned.exists()
        subprocess.run([sys.executable, "-c", KILLED_IN_A_WRITE, tmp_path / "b.csv"])
    assert path.read_bytes() == b"whole"
