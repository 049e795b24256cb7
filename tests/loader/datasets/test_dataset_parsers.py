"""Tables, class lists and run lengths, as people save them and as chance damages them."""

import csv
import io
import json
from contextlib import suppress

import dataset_writers as writers
import numpy as np
import pytest
from dataset_writers import SCENE, write
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from petrilens.errors import DatasetError
from petrilens.loader.datasets.classes import read_class_lines
from petrilens.loader.datasets.layouts import read_dataset
from petrilens.vision.sight import DESCRIPTORS

seeded = settings(derandomize=True, deadline=None, max_examples=40, database=None)
_word_sets = st.sets(st.sampled_from(["sky", "polar bear", "café", "f-16", "空"]), min_size=1)
HEADER = ",".join(["photo", "label", *DESCRIPTORS])


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tables")
    writers.photos(folder / "images")
    return folder


@st.composite
def saved(draw, rows):
    """The rows as some spreadsheet might save them."""
    text = io.StringIO()
    separator = draw(st.sampled_from(",;\t"))
    quoting = draw(st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]))
    writer = csv.writer(text, delimiter=separator, quoting=quoting)
    writer.writerows(draw(st.sampled_from([[], [["My photos, 2024"], []], [["sep=;"]]])))
    order = draw(st.permutations(range(len(rows[0]))))
    case = draw(st.sampled_from([str.lower, str.upper, str.title]))
    for row in [[case(cell) for cell in rows[0]], *rows[1:]]:
        writer.writerow([row[i] for i in order])
        writer.writerows([["", ""]] * draw(st.integers(0, 1)))
    return draw(st.sampled_from(["", "\ufeff"])) + text.getvalue()


@seeded
@given(st.data(), st.lists(_word_sets, min_size=3, max_size=3), st.sampled_from(["|", "; ", ", "]))
def test_a_keywords_table_reads_the_same_however_it_is_saved(root, data, words, joint):
    rows = [[f"{n}.jpg", joint.join(sorted(w)), "a, b"] for n, w in zip(SCENE, words, strict=True)]
    text = data.draw(saved([["file name", "keywords", "remarks"], *rows]))
    assert [s.words for s in read_dataset(write(root / "t.csv", text)).samples] == words


@seeded
@given(
    st.data(), arrays("f4", (3, 16), elements=st.floats(-64, 64, width=32)), st.sampled_from(".,")
)
def test_a_descriptor_table_reads_the_same_however_it_is_saved(root, data, values, mark):
    values[0, 0] = 0.5
    numbers = [[repr(value).replace(".", mark) for value in row] for row in values.tolist()]
    names = [("p", "Sky"), ("p", "sea"), ("q", "sky")]
    rows = [HEADER.split(","), *([*a, *b] for a, b in zip(names, numbers, strict=True))]
    photos = read_dataset(write(root / "t.csv", data.draw(saved(rows)))).described
    assert [(p.name, p.classes) for p in photos] == [("p", ("sky", "sea")), ("q", ("sky",))]
    assert np.array_equal(np.vstack([photo.descriptors for photo in photos]), values)


@pytest.mark.parametrize(
    "text",
    [
        "a.jpg,sky,polar bear",
        "file,keywords\na.jpg,sky,polar bear",
        "image,label\na,Sky.\na,ｐｏｌａｒ  bear",  # noqa: RUF001
        "path;tag 1;tag 2\nC:\\Users\\Kim\\images\\A.JPG;sky;polar bear",
        "file,tags\na.jpg,\"['sky', 'polar bear']\"",
    ],
)
def test_other_shapes_of_keywords_table(root, text):
    (sample,) = read_dataset(write(root / "t.csv", text)).samples
    assert (sample.path, sample.words) == (root / "images/a.jpg", {"sky", "polar bear"})


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Title\nfile,keywords\n\ngone.jpg,sky", "line 4: there is no photo 'gone.jpg'"),
        ("file,keywords\nother/a.jpg,sky", "line 2: there is no photo"),
        ('file,keywords\na.jpg,"sky\né.jpg,sea\n', "line 2: a quote opens"),
        ("file,keywords,year\na.jpg,sky,sea,2020", "line 2: has more cells"),
        ("file,keywords,label\na.jpg,sky,sea", "line 1: the words could be under"),
        ("file,keywords\na.jpg,sky sea sand", "put | between"),
        ("a.jpg,sky,0.5,0.25", "no header row"),
        (f"{HEADER}\np,sky{',0.5' * 15},n/a", "line 2: b_skew is 'n/a'"),
        (f"{HEADER}\np,sky{',0,5' * 16}", "line 2: has 34 cells"),
        (f'{HEADER}\np,sky{",0.5" * 15},"1,234"', "line 2: the comma in 1,234"),
        (HEADER.replace("convexity", "solidity"), "line 1: has no column convexity"),
    ],
)
def test_a_bad_table_is_refused_with_its_line(root, text, message):
    with pytest.raises(DatasetError) as caught:
        read_dataset(write(root / "t.csv", text))
    assert str(caught.value).startswith(str(root / "t.csv"))
    assert message in str(caught.value)


def test_another_encoding_is_refused(root):
    (root / "t.csv").write_bytes("file,keywords\na.jpg,café".encode("cp1252"))
    with pytest.raises(DatasetError, match="save it as UTF-8"):
        read_dataset(root / "t.csv")


@pytest.mark.parametrize(
    "text",
    [
        "\ufeffVoid\r\n Sky \r\nPolar  bear\r\n\r\n",
        '# value 0 first\n"void"\nsky\npolar bear',
        "id,name\n2,polar bear\n\n1,sky",
        "0: void\n1: sky\n2: polar bear",
    ],
)
def test_class_lists_as_people_type_them(root, text):
    assert read_class_lines(write(root / "c.txt", text)) == ["void", "sky", "polar bear"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("void\n\nsky", "line 2: is empty"),
        ("Classes:\nsky", "line 1: 'Classes:' would be mask value 0"),
        ("sky, sea", "one class a line"),
        ("1 sky\n1 sea", "line 2: value 1 is named twice"),
    ],
)
def test_a_class_list_that_might_shift_values_is_refused(root, text, message):
    with pytest.raises(DatasetError, match=message):
        read_class_lines(write(root / "c.txt", text))


def test_labelme_numbers_its_first_label_minus_one(root):
    file = write(root / "c.txt", "__ignore__\n_background_\nsky")
    assert read_class_lines(file) == ["_background_", "sky"]


@seeded
@given(arrays(bool, (writers.HEIGHT, writers.WIDTH)))
def test_packed_runs_read_as_pycocotools_wrote_them(root, covered):
    document = {
        "images": [{"id": 0, "file_name": "a.jpg"}],
        "categories": [{"id": 0, "name": "sky"}],
        "annotations": [{"image_id": 0, "category_id": 0, "segmentation": writers.packed(covered)}],
    }
    (sample,) = read_dataset(write(root / "runs.json", document)).samples
    assert np.array_equal(sample.mask() == 0, covered)


def reads_or_refuses(path):
    """Any other exception fails the test, also one from drawing a mask later."""
    with suppress(DatasetError):
        dataset = read_dataset(path)
        for sample in dataset.samples:
            assert sample.words <= set(dataset.classes)
            assert sample.mask is None or sample.mask().max() < len(dataset.classes)


def places(value):
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(min(len(value), 3)):
            yield value, key
            yield from places(value[key])


_leaves = st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=4)
_values = _leaves | st.lists(_leaves | st.lists(_leaves, max_size=6), max_size=6) | st.just({})


@pytest.mark.parametrize(
    "writer",
    [writers.coco_polygons, writers.coco_packed_runs, writers.coco_panoptic, writers.labelme],
)
def test_any_value_anywhere_in_json_reads_or_is_refused(tmp_path, writer):
    writer(tmp_path)
    file = min(tmp_path.rglob("*.json"))
    text = file.read_text()

    @seeded
    @given(st.data(), _values)
    def check(data, value):
        found = list(places(document := json.loads(text)))
        holder, key = found[data.draw(st.integers(0, len(found) - 1))]
        holder[key] = value
        reads_or_refuses(write(file, document))

    check()


@pytest.mark.parametrize(
    ("writer", "name"),
    [
        (writers.keywords, "keywords.csv"),
        (writers.masks, "classes.txt"),
        (writers.yolo, "data.yaml"),
        (writers.yolo, "labels/train/a.txt"),
        (writers.voc_boxes, "Annotations/a.xml"),
        (writers.voc_colours, "labelmap.txt"),
    ],
)
def test_any_damage_to_text_reads_or_is_refused(tmp_path, writer, name):
    writer(tmp_path)
    text = (tmp_path / name).read_text("utf-8")

    @seeded
    @given(
        st.integers(0, len(text)), st.integers(0, 5), st.text('",;|:#\n\t\0 -.9e[<&/é', max_size=4)
    )
    def check(start, removed, inserted):
        write(tmp_path / name, text[:start] + inserted + text[start + removed :])
        reads_or_refuses(tmp_path)

    check()
