import shutil
from importlib.resources import files

import pytest
from photo_files import exif, saved
from PIL import Image, ImageDraw

pytestmark = pytest.mark.model


def shipped(name):
    return Image.open(files("skimage") / "data" / name).convert("RGB")


def page(text):
    image = Image.new("RGB", (600, 800), "white")
    ImageDraw.Draw(image).text((40, 40), f"Invoice\n{text}", "black", font_size=14)
    return image


def test_copies_are_grouped_best_first_and_a_burst_is_not(small, tmp_path, run):
    folder, cat, rocket = (
        tmp_path.resolve() / "photos",
        shipped("chelsea.png"),
        shipped("rocket.jpg"),
    )
    saved(folder / "cat.jpg", cat, quality=95)
    shutil.copy(folder / "cat.jpg", folder / "cat (1).jpg")
    saved(folder / "again.jpg", cat, quality=40)
    saved(folder / "a-small.webp", cat.resize((226, 150)), "WEBP")
    saved(folder / "grey.jpg", cat.convert("L"))
    for number in range(2):
        frame = rocket.copy()
        frame.paste(cat.resize((24, 16)), (100 + 20 * number, 100))
        saved(folder / f"moved{number}.jpg", frame)
        saved(folder / f"still{number}.jpg", rocket, exif=exif(1, f"2020:01:01 10:00:0{number}"))
        saved(folder / f"page{number}.png", page(("Sum 1,080.00", "Sum 7,411.75")[number]), "PNG")
    saved(folder / "page.jpg", page("Sum 1,080.00").resize((450, 600)), quality=85)
    before = {path: path.read_bytes() for path in folder.iterdir()}
    small.annotate(folder, quick=True)
    groups = small.duplicates()
    assert [[path.name for path in group.paths] for group in groups] == [
        ["cat.jpg", "cat (1).jpg", "again.jpg", "a-small.webp"],
        ["page0.png", "page.jpg"],
    ]
    assert groups[0].ids == tuple(small.show(path).id for path in groups[0].paths)
    assert [row["paths"] for row in run("duplicates", "--json").rows] == [
        list(map(str, g.paths)) for g in groups
    ]
    assert {path: path.read_bytes() for path in folder.iterdir()} == before
    for name in ("cat.jpg", "cat (1).jpg", "page.jpg"):
        (folder / name).unlink()
    assert [[path.name for path in group.paths] for group in small.duplicates()] == [
        ["again.jpg", "a-small.webp"]
    ]


def test_an_empty_library_has_none(small):
    assert small.duplicates() == []
