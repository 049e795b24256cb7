"""A library on the test server, a few real photos, and the command line in this process."""

import json
import shutil
from dataclasses import dataclass
from importlib.resources import files

import pytest
from small_knowledge import small_knowledge

from petrilens import Library
from petrilens.cli import main

SHIPPED = {"cat.png": "chelsea.png", "coffee.png": "coffee.png", "rocket.jpg": "rocket.jpg"}


@pytest.fixture
def warnings():
    return []


@pytest.fixture
def library(graph, tmp_path, warnings):
    with Library(tmp_path / "library", warn=warnings.append) as library:
        yield library


@pytest.fixture
def album(tmp_path):
    """A folder with a cat, a cup of coffee and a rocket."""
    folder = tmp_path.resolve() / "album"
    folder.mkdir()
    for name, source in SHIPPED.items():
        shutil.copyfile(files("skimage") / "data" / source, folder / name)
    return folder


@pytest.fixture
def annotated(library, album):
    """The library, with the album in it."""
    assert library.annotate(album).added == len(SHIPPED)
    return library


@dataclass
class Ran:
    code: int
    out: str
    err: str

    @property
    def rows(self):
        assert self.code == 0, self.err
        return [json.loads(line) for line in self.out.splitlines()]


@pytest.fixture
def run(tmp_path, capsys, monkeypatch):
    """Runs `petrilens ARGUMENTS` on the same folder as `library`."""
    monkeypatch.setenv("PETRILENS_LIBRARY", str(tmp_path / "library"))

    def run(*arguments):
        code = main([str(argument) for argument in arguments])
        return Ran(code, *capsys.readouterr())

    return run


@pytest.fixture
def small(library, monkeypatch):
    """The library, with a few built-in concepts in place of all."""
    monkeypatch.setattr("petrilens.workspace.builtin_knowledge", small_knowledge)
    return library
