"""The contract that every dataset reader keeps, and what is particular to each layout."""

import base64
import io
import json
import pickle
import shutil

import dataset_writers as writers
import numpy as np
import pytest
import tool_exports as exports
from dataset_writers import CLASSES, SCENE, write
from PIL import Image

from petrilens.errors import DatasetError
from petrilens.loader.datasets.dataset import VOID
from petrilens.loader.datasets.layouts import read_dataset
from petrilens.vision.io.decoding import read_picture

WITH_MASKS = writers.WITH_MASKS + exports.WITH_MASKS
NOT_ONLY_OBJECTS = (
    writers.masks, writers.keywords, writers.coco_panoptic, exports.ultralytics_masks,
    exports.roboflow_ticks, exports.roboflow_tensorflow,
)  # fmt: skip

every_layout = pytest.mark.parametrize(
    "writer", WITH_MASKS + writers.WORDS_ONLY + exports.WORDS_ONLY
)


def named(dataset, sample):
    return np.array([*dataset.classes, ""])[sample.mask()]


def edit(path, change):
    document = json.loads(path.read_text())
    change(document)
    write(path, document)


def refusal(path):
    with pytest.raises(DatasetError) as caught:
        read_dataset(path)
    assert "\n" not in str(caught.value)
    return str(caught.value)


@every_layout
@pytest.mark.parametrize("by_file", [False, True])
def test_every_layout_gives_the_same_dataset(tmp_path, writer, by_file):
    file = writer(tmp_path)
    dataset = pickle.loads(pickle.dumps(read_dataset(file if by_file else tmp_path)))
    assert sorted(dataset.classes) == sorted(CLASSES)
    assert [(s.path.stem, s.words) for s in dataset.samples] == [
        (name, set(objects)) for name, objects in SCENE.items()
    ]
    assert dataset.notes == ()
    assert dataset.has_masks == (writer in WITH_MASKS)
    assert dataset.partial == (writer not in NOT_ONLY_OBJECTS)
    for sample in dataset.samples:
        assert sample.path.is_absolute() and sample.path.is_file()
        if dataset.has_masks:
            assert sample.mask().dtype == np.int16
            expected = np.array(["", *CLASSES])[writers.values(sample.path.stem)]
            assert (named(dataset, sample) == expected).all()


@every_layout
def test_litter_is_ignored_and_nothing_is_written(tmp_path, writer):
    writer(tmp_path)
    for file in [path for path in tmp_path.rglob("*") if path.is_file()]:
        write(file.with_name(f"._{file.name}"), "litter")
    before = sorted(tmp_path.rglob("*"))
    assert len(read_dataset(tmp_path).samples) == len(SCENE)
    assert sorted(tmp_path.rglob("*")) == before


@every_layout
def test_files_as_windows_saves_them_give_the_same_words(tmp_path, writer):
    writer(tmp_path)
    for file in tmp_path.rglob("*"):
        if file.is_file() and file.suffix not in (".jpg", ".png"):
            file.write_text(file.read_text() + "\n", "utf-8-sig", newline="\r\n")
    assert [sample.words for sample in read_dataset(tmp_path).samples] == [
        *map(set, SCENE.values())
    ]


@every_layout
def test_a_missing_photo_is_named(tmp_path, writer):
    writer(tmp_path)
    next(tmp_path.rglob("b b.jpg")).unlink()
    try:
        said = " ".join(read_dataset(tmp_path).notes)
    except DatasetError as error:
        said = str(error)
    assert "b b" in said


@pytest.mark.parametrize("orientation", [5, 6, 7, 8])
@pytest.mark.parametrize("writer", [writers.masks, writers.coco_polygons, writers.coco_panoptic])
def test_a_mask_of_the_stored_pixels_turns_with_its_photo(tmp_path, writer, orientation):
    writer(tmp_path)
    exif = Image.Exif()
    exif[0x0112] = orientation
    photo = tmp_path / "images/a.jpg"
    Image.open(photo).copy().save(photo, exif=exif, quality=100, subsampling=0)
    dataset = read_dataset(tmp_path)
    white = read_picture(photo).pixels[..., 0] > 180
    assert white.shape == (48, 32)
    assert ((named(dataset, dataset.samples[0]) == "polar bear") == white).all()


@pytest.mark.parametrize("writer", writers.WITH_MASKS)
def test_a_mask_of_the_upright_photo_is_not_turned_again(tmp_path, writer):
    writer(tmp_path)
    expected = read_dataset(tmp_path).samples[0].mask()
    photo = next(tmp_path.rglob("a.jpg"))
    exif = Image.Exif()
    exif[0x0112] = 6
    Image.open(photo).transpose(Image.Transpose.ROTATE_90).save(photo, exif=exif)
    assert np.array_equal(read_dataset(tmp_path).samples[0].mask(), expected)


def test_palette_masks_keep_their_indices_and_255_is_void(tmp_path):
    writers.voc(tmp_path)
    image = Image.fromarray(np.tile(np.uint8([0, 3, 255]), (32, 16)))
    image.putpalette([9] * 768)
    image.save(tmp_path / "SegmentationClass/a.png")
    assert read_dataset(tmp_path).samples[0].mask()[0, :3].tolist() == [VOID, 2, VOID]


def test_16_bit_masks_hold_more_than_255_classes(tmp_path):
    writers.masks(tmp_path)
    write(tmp_path / "classes.txt", "\n".join(f"class{value}" for value in range(400)))
    write(tmp_path / "masks/a.png", np.tile(np.uint16([255, 399, 65535]), (32, 16)))
    assert read_dataset(tmp_path).samples[0].words == {"class255", "class399"}


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (np.full((32, 48), 9, "u1"), "value 9 at pixel (0, 0) has no line in classes.txt"),
        (np.zeros((48, 48), "u1"), "48×48 but a.jpg is 48×32"),
        (np.tile(np.uint8([200, 0, 0]), (32, 48, 1)), "holds colours"),
        ("not an image", "cannot be read as a mask"),
    ],
)
def test_a_bad_mask_is_named(tmp_path, content, cause):
    writers.masks(tmp_path)
    mask = write(tmp_path / "masks/a.png", content)
    assert refusal(tmp_path).startswith(f"{mask}: ")
    assert cause in refusal(tmp_path)


def test_one_folder_a_class(tmp_path):
    for folder in ("Polar Bear", "train/steam", "background", "train/@eaDir"):
        writers.photos(tmp_path / folder)
    (tmp_path / "train/loop").symlink_to(tmp_path / "train")
    dataset = read_dataset(tmp_path)
    assert dataset.classes == ("polar bear", "train")
    words = sorted("".join(sample.words) for sample in dataset.samples)
    assert words == [""] * 3 + ["polar bear"] * 3 + ["train"] * 3


@pytest.mark.parametrize(
    ("folders", "file", "content"),
    [
        (["cats", "dogs"], "cats/a.txt", "0 0.5 0.5 0.1 0.1"),
        (["cats", "dogs"], "dogs/a_mask.png", np.zeros((2, 2), "u1")),
        (["default/image_2", "other"], "default/label_2/a.txt", "car 0 0 0 1 1 2 2"),
        (["img1"], "gt/gt.txt", "1,1,5,5,9,9,1,1,1"),
        (["images"], "annotations/default.json", '{"items": []}'),
    ],
)
def test_labels_that_are_not_understood_are_named(tmp_path, folders, file, content):
    for folder in folders:
        writers.photos(tmp_path / folder)
    write(tmp_path / file, content)
    assert file in refusal(tmp_path)


def test_other_files_among_class_folders_are_noted(tmp_path):
    for folder in ("cats", "dogs", "no_label"):
        writers.photos(tmp_path / "train" / folder)
    write(tmp_path / "train/labels.json", {})
    write(tmp_path / "train/README.txt", "Pets")
    dataset = read_dataset(tmp_path)
    assert dataset.classes == ("cats", "dogs")
    assert dataset.notes == ("each folder is taken for a class; not read: labels.json",)


@pytest.mark.parametrize("config", [None, "../images", "..\\pictures"])
@pytest.mark.parametrize("writer", [writers.masks, writers.coco_panoptic, writers.yolo])
def test_photos_may_lie_beside_the_dataset(tmp_path, writer, config):
    file = writer(root := tmp_path / "set")
    (root / "images").rename(tmp_path / (config or "../images")[3:])
    if config and writer is writers.coco_panoptic:
        edit(
            file, lambda d: [i.update(file_name=f"{config}/{i['file_name']}") for i in d["images"]]
        )
        edit(file, lambda d: [i.update(file_name=f"../{i['file_name']}") for i in d["images"]])
    elif config:
        file.unlink()
        names = ["void", *CLASSES] if writer is writers.masks else list(CLASSES)
        file = write(root / "data.yaml", f"train: {config}\nnames: {names}")
    for path in (root, file):
        assert [s.words for s in read_dataset(path).samples] == [*map(set, SCENE.values())]


def test_a_column_that_holds_no_ticks_is_named(tmp_path):
    writers.photos(tmp_path)
    write(tmp_path / "t.csv", "Cat;Note;File;Dog\nx;blurred;a.jpg;\nTRUE;;é.jpg;1.0")
    dataset = read_dataset(tmp_path)
    assert [sample.words for sample in dataset.samples] == [{"cat"}, {"cat", "dog"}]
    assert "the columns note" in dataset.notes[0]


def test_turned_shapes_turn_clockwise(tmp_path):
    file = exports.cvat_xml(tmp_path)
    ellipse = '<ellipse label="egg" cx="24" cy="16" rx="14" ry="3" rotation="45" z_order="1"/>'
    write(file, file.read_text().replace("</image>", f"{ellipse}</image>", 1))
    dataset = read_dataset(file)
    assert (named(dataset, dataset.samples[0])[[23, 23], [31, 17]] == "egg").tolist() == [
        True,
        False,
    ]


@pytest.mark.parametrize("case", ["cvat-yolo", "label-studio-coco", "roboflow-masks", "yolo-mixed"])
def test_exports_of_the_same_four_photos(shared, case):
    dataset = read_dataset(shared / "cases" / case)
    assert dataset.classes == ("lion", "zebra")
    assert [sample.words for sample in dataset.samples] == [{"lion"}] * 2 + [{"zebra"}] * 2
    assert len({sample.mask is None for sample in dataset.samples}) == 1


def test_splits_are_not_taken_for_classes_and_get_their_own_names(tmp_path):
    writers.masks(tmp_path / "zoo/train")
    writers.masks(tmp_path / "zoo/test")
    assert "holds several splits" in refusal(tmp_path / "zoo")
    assert "holds whole datasets" in refusal(tmp_path)
    assert read_dataset(tmp_path / "zoo/train").name == "zoo-train"


def test_what_is_no_dataset_is_refused_with_its_cause(tmp_path):
    assert "does not exist" in refusal(tmp_path / "absent")
    assert "is no dataset" in refusal(tmp_path)
    assert "save it as CSV" in refusal(write(tmp_path / "x/words.xlsx", "PK"))
    assert "line 2: is not valid JSON" in refusal(write(tmp_path / "x/cut.json", '{"images":\n'))
    assert "nesting" in refusal(write(tmp_path / "x/deep.json", "[" * 200_000))
    writers.masks(tmp_path / "set").unlink()
    assert "no classes.txt" in refusal(tmp_path / "set")


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"category_id": 1}, "no category has the id '1'"),
        ({"image_id": 9}, "no image has the id '9'"),
        ({"segmentation": [[1, 2, 3, 4, 5]]}, "x, y pairs"),
        ({"segmentation": [[0, 0, 1e9, 0, 5, 5]]}, "far outside"),
        ({"segmentation": {"size": [32, 48], "counts": [5, 5]}}, "do not add up"),
        ({"segmentation": {"size": [32, 48], "counts": "~~"}}, "damaged"),
        ({"segmentation": {"size": [48, 32], "counts": [1536]}}, "is not the image's [32, 48]"),
    ],
)
def test_a_bad_coco_annotation_is_named(tmp_path, change, cause):
    file = writers.coco_polygons(tmp_path)
    edit(file, lambda document: document["annotations"][2].update(change))
    assert refusal(file).startswith(f"{file}: annotations[2]: ")
    assert cause in refusal(file)


def test_a_small_object_is_drawn_over_a_large_one(tmp_path):
    file = writers.coco_polygons(tmp_path)
    whole = {"image_id": 0, "category_id": 27, "segmentation": [[0, 0, 48, 0, 48, 32, 0, 32]]}
    edit(file, lambda document: document["annotations"].append(whole))
    dataset = read_dataset(file)
    assert named(dataset, dataset.samples[0])[[0, 20, 31], 10].tolist() == list(CLASSES)


def test_coco_splits_are_never_merged(tmp_path):
    file = writers.coco_polygons(tmp_path)
    other = shutil.copy(file, file.with_name("val.json"))
    edit(other, lambda d: d.update(images=d["images"][:1], annotations=d["annotations"][:1]))
    assert "several COCO files" in refusal(tmp_path)
    assert len(read_dataset(other).samples) == 1


def test_labelme_shapes_and_an_embedded_photo(tmp_path, monkeypatch):
    monkeypatch.setenv("PETRILENS_CACHE", str(tmp_path / "cache"))

    def encoded(pixels):
        Image.fromarray(pixels).save(data := io.BytesIO(), "PNG")
        return base64.b64encode(data.getvalue()).decode()

    shapes = [
        ("box", "rectangle", [[20, 10], [0, 0]]),
        ("__ignore__", "rectangle", [[0, 0], [10, 10]]),
        ("ball", "circle", [[50, 50], [50, 70]]),
        ("stripe", "mask", [[95, 0], [104, 9]]),
        ("wire", "line", [[0, 0], [99, 99]]),
    ]
    stripe = encoded(np.eye(10, dtype="u1"))
    document = {
        "shapes": [
            {"label": w, "shape_type": t, "points": p, "mask": stripe} for w, t, p in shapes
        ],
        "imagePath": "gone.png",
        "imageData": encoded(np.zeros((100, 100, 3), "u1")),
    }
    dataset = read_dataset(write(tmp_path / "set/one.json", document))
    (sample,) = dataset.samples
    assert read_picture(sample.path).width == 100
    assert sample.words == {"box", "ball", "stripe", "wire"}
    areas = [(named(dataset, sample) == word).sum() for word in ("box", "ball", "stripe", "wire")]
    assert areas == [100, pytest.approx(np.pi * 400, rel=0.02), 5, 0]


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("3 0 0 1 0 1 1", "class '3' is not among 0 to 2"),
        ("0 0 0 1 0 1", "5 numbers"),
        ("0 0 0 40 0 40 30", "fractions"),
        ("0 0,5 0,5 0,1 0,1", "decimal points"),
    ],
)
def test_a_bad_yolo_row_is_named_with_its_line(tmp_path, row, cause):
    writers.yolo(tmp_path)
    file = write(tmp_path / "labels/train/a.txt", f"0 0 0 1 0 1 1\n\n{row}\n")
    assert refusal(tmp_path).startswith(f"{file}, line 3: ")
    assert cause in refusal(tmp_path)


def test_yolo_splits_and_photos_without_objects(tmp_path):
    writers.yolo(tmp_path)
    writers.photos(tmp_path / "images/val")
    write(tmp_path / "labels/val/a.txt", "2 0 0 1 0 1 1")
    assert "all splits are read as one" in read_dataset(tmp_path).notes[0]
    samples = read_dataset(tmp_path / "images/val").samples
    assert [sample.words for sample in samples] == [{"grass"}, set(), set()]
    assert (samples[1].mask() == VOID).all()


def test_a_voc_image_set_picks_its_photos(tmp_path):
    image_set = write(writers.voc(tmp_path), "é\n")
    assert [sample.path.stem for sample in read_dataset(image_set).samples] == ["é"]


@pytest.mark.parametrize(
    ("path", "layout", "photos", "word"),
    [
        ("coco/labelme-export", "COCO", 3, "bus"),
        ("coco/labelformat", "COCO", 2, "sports ball"),
        ("coco/labelformat/instances.json", "COCO", 2, "sports ball"),
        ("coco-panoptic", "COCO panoptic", 2, "horse"),
        ("labelme/instance_segmentation", "LabelMe", 3, "sofa"),
        ("labelme/primitives", "LabelMe", 1, "octagon"),
        ("labelme/tutorial/apc2016_obj3.json", "LabelMe", 1, "shelf"),
        ("voc/labelme-export", "Pascal VOC", 3, "bus"),
        ("voc/original", "Pascal VOC", 2, "aeroplane"),
        ("yolo-seg", "YOLO", 8, "giraffe"),
    ],
)
def test_real_datasets(shared, path, layout, photos, word):
    dataset = read_dataset(shared / "files" / path)
    assert (dataset.layout, len(dataset.samples)) == (layout, photos)
    assert any((named(dataset, sample) == word).any() for sample in dataset.samples)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("coco-panoptic", "coco-panoptic/panoptic_coco_detection_format.json"),
        ("voc/labelme-export", "labelme/instance_segmentation"),
        ("voc/labelme-export", "coco/labelme-export"),
    ],
)
def test_real_exports_of_the_same_labels_agree(shared, one, other):
    first, second = read_dataset(shared / "files" / one), read_dataset(shared / "files" / other)
    for a, b in zip(first.samples, second.samples, strict=True):
        assert (named(first, a) == named(second, b)).mean() > 0.97
