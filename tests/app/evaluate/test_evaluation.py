"""Learning from datasets and scoring on them, in both settings."""

import csv
import json
import shutil
from dataclasses import replace

import pytest
import skimage.data
from dataset_writers import write
from PIL import Image

from petrilens.errors import DatasetError, PetrilensError, UsageError
from petrilens.evaluate.evaluation import evaluate
from petrilens.kb.knowledge import Concept, Relation, Training
from petrilens.loader.datasets.layouts import read_dataset
from petrilens.loader.landscapes import generate_landscapes
from petrilens.loader.ontology.builtin import builtin_knowledge
from petrilens.train import features
from petrilens.train.trainer import train_on
from petrilens.vision.sight import DESCRIPTORS


@pytest.fixture(scope="module")
def landscapes(tmp_path_factory):
    folder = tmp_path_factory.mktemp("landscapes")
    generate_landscapes(folder, 24, seed=1)
    classes = folder / "classes.txt"
    write(classes, classes.read_text().replace("tree", "Trees").replace("sand", "=zorb $^$"))
    return read_dataset(folder)


def part(dataset, start, stop):
    return replace(dataset, samples=dataset.samples[start:stop])


def test_learning_joins_known_words_and_adds_the_rest(landscapes):
    items = train_on(part(landscapes, 0, 10), "land", builtin_knowledge(), classic=True)
    assert [item for item in items if isinstance(item, Concept)] == [
        Concept("=zorb $^$", looks=("=zorb $^$",), origin="training:land")
    ]
    assert {item.origin for item in items} == {"training:land"}
    subjects = {item.subject for item in items if isinstance(item, Relation)}
    assert "tree" in subjects and "trees" not in subjects
    knowledge = builtin_knowledge().plus(items)
    assert train_on(part(landscapes, 0, 10), "land", knowledge, classic=True) == items


def test_an_unreadable_photo_is_skipped_with_its_reason(landscapes, tmp_path):
    broken = replace(landscapes.samples[0], path=write(tmp_path / "broken.jpg", "no photo"))
    said = []
    dataset = replace(landscapes, samples=(broken, *landscapes.samples[1:4]))
    items = train_on(dataset, "land", builtin_knowledge(), classic=True, warn=said.append)
    assert [item.photos for item in items if isinstance(item, Training)] == [3]
    assert len(said) == 1 and "broken.jpg: not a photo" in said[0]
    with pytest.raises(DatasetError, match="no photo can be read"):
        train_on(part(dataset, 0, 1), "land", builtin_knowledge(), classic=True)


def test_folds_look_at_each_photo_once_and_write_a_report(landscapes, tmp_path, monkeypatch):
    looked, see = [], features.classic_regions
    monkeypatch.setattr(features, "classic_regions", lambda pixels: looked.append(1) or see(pixels))
    result = evaluate(landscapes, folds=3, classic=True, report=tmp_path)
    assert len(looked) == result.photos == 24
    assert result.pixel_accuracy > 0.7 and result.region_accuracy > 0.7 and result.f1 > 0.6
    assert {s.word: s.concept for s in result.per_word}["trees"] == "tree"
    assert json.loads((tmp_path / "scores.json").read_text()).items() >= result.summary().items()
    with (tmp_path / "words.csv").open(encoding="utf-8-sig") as file:
        assert next(csv.DictReader(file))["word"] == "'=zorb $^$"
    for name in ("words.png", "confusion.png", "calibration.png", "mistakes.jpg"):
        with Image.open(tmp_path / name) as chart:
            assert chart.width > 600
    assert len(list(tmp_path.glob("mistakes/*.jpg"))) == 12


def test_a_report_never_replaces_other_files(landscapes, tmp_path):
    mine = write(tmp_path / "words.csv", "mine")
    with pytest.raises(PetrilensError, match=r"already holds words\.csv"):
        evaluate(landscapes, folds=2, classic=True, report=tmp_path)
    assert mine.read_text() == "mine"


def test_splits_may_number_their_classes_differently(landscapes):
    train, test = part(landscapes, 0, 12), part(landscapes, 12, 16)
    last = len(test.classes) - 1
    samples = tuple(replace(s, mask=lambda s=s: last - s.mask()) for s in test.samples)
    reversed_test = replace(test, classes=test.classes[::-1], samples=samples)
    expected = evaluate(test, train=train, classic=True)
    assert evaluate(reversed_test, train=train, classic=True).summary() == expected.summary()


def test_test_photos_are_kept_out_of_training(landscapes, tmp_path):
    train, test = part(landscapes, 0, 8), part(landscapes, 8, 12)
    copy = replace(test.samples[0], path=tmp_path / "copy.png")
    shutil.copy(test.samples[0].path, copy.path)
    result = evaluate(test, train=replace(train, samples=(*train.samples, copy)), classic=True)
    assert "copy.png" in result.notes[-1]
    assert result.pixel_confusion == evaluate(test, train=train, classic=True).pixel_confusion
    with pytest.raises(DatasetError, match="use --folds"):
        evaluate(test, train=landscapes, classic=True)


def test_described_regions_are_scored_by_region(tmp_path):
    rows = [
        f"photo{n},{word}," + ",".join(str(level + (n * k % 13) / 100) for k in range(1, 17))
        for n in range(12)
        for word, level in (("sky", 0.1), ("grass", 0.7))
    ]
    table = write(tmp_path / "t.csv", "\n".join([f"photo,label,{','.join(DESCRIPTORS)}", *rows]))
    result = evaluate(read_dataset(table), folds=3, classic=True)
    assert (result.photos, result.region_accuracy, result.pixel_accuracy) == (12, 1, None)
    with pytest.raises(UsageError, match="add --classic"):
        evaluate(read_dataset(table), folds=3)


@pytest.mark.parametrize(
    ("request_", "message"),
    [
        ({"classic": True}, "add --train or --folds"),
        ({"folds": 1}, "at least 2"),
        ({"folds": 25, "classic": True}, "lower --folds"),
        ({"top": 5, "min_truth": 0.5}, "exclude each other"),
        ({"min_truth": float("nan")}, "between 0 and 1"),
    ],
)
def test_a_request_that_cannot_be_met_is_refused(landscapes, request_, message):
    with pytest.raises(UsageError, match=message):
        evaluate(landscapes, **request_)


def test_the_classic_setting_needs_regions(landscapes):
    words_only = replace(
        landscapes, samples=tuple(replace(s, mask=None) for s in landscapes.samples)
    )
    with pytest.raises(DatasetError, match="leave out --classic"):
        train_on(words_only, "land", builtin_knowledge(), classic=True)


@pytest.mark.model
def test_the_default_setting_scores_folders_untrained(tmp_path):
    for word, photo in (("Cats", "chelsea"), ("coffee", "coffee"), ("rocket", "rocket")):
        write(tmp_path / word / "photo.png", getattr(skimage.data, photo)())
    result = evaluate(read_dataset(tmp_path))
    assert (result.rule, result.words, result.n_plus, result.f1) == ("top 1", 3, 3, 1)


@pytest.mark.model
def test_the_default_setting_learns_from_masks_in_folds(landscapes, tmp_path):
    result = evaluate(part(landscapes, 0, 8), folds=2, quick=True, report=tmp_path)
    scores = json.loads((tmp_path / "scores.json").read_text())
    assert (scores["untrained"]["training"], scores["untrained"]["photos"]) == ("none", 8)
    assert scores["f1"] >= scores["untrained"]["f1"] and "untrained_f1" in scores["per_word"][0]
    with Image.open(tmp_path / "mistakes/01.jpg") as beside_the_labels:
        assert beside_the_labels.width > 2 * beside_the_labels.height
    assert result.photos == 8 and result.pixel_accuracy > 0.7
