"""Random histories of a library and its files: nothing that the user said is ever lost."""

import os
import random
import shutil
from dataclasses import dataclass, field, replace

import pytest
from photo_files import add_comment
from PIL import Image

pytestmark = pytest.mark.model

SEEDS = range(int(os.environ.get("HISTORIES", "2")))
ROUNDS = 3
DRIVES = ("a", "b")
EDITS = (
    lambda image: image,
    lambda image: image.transpose(Image.Transpose.ROTATE_90),
    lambda image: image.crop((8, 8, image.width - 8, image.height - 8)),
)


@dataclass
class File:
    """A file as it should be. `said` holds the corrections that its photo must have."""

    picture: str
    content: bytes
    said: dict = field(default_factory=dict)
    edit_is_unseen: bool = False


class History:
    """Two drives and a folder that is never scanned. Files are keyed by place and name."""

    STEPS = (
        "annotate", "move", "copy", "edit", "rate", "unplug", "plug_in", "correct", "correct",
        "teach", "export", "import_", "prune", "back_up_and_restore", "put_aside", "bring_back",
    )  # fmt: skip

    def __init__(self, library, graph, album, seed):
        self.library, self.graph, self.root = library, graph, album.parent
        self.random = random.Random(seed)
        self.files, self.unplugged, self.taught, self.count = {}, set(), set(), 0
        for place in (*DRIVES, "aside"):
            (self.root / place).mkdir()
        for drive, source in zip("aab", sorted(album.iterdir()), strict=True):
            key = self.new_key(drive)
            Image.open(source).save(self.path(key))
            self.files[key] = File(source.name, self.path(key).read_bytes())
        self.annotate()
        self.export()

    def new_key(self, place):
        self.count += 1
        return place, f"{self.count}.jpg"

    def path(self, key):
        return self.root / (f"{key[0]}-away" if key[0] in self.unplugged else key[0]) / key[1]

    def online(self):
        return [drive for drive in DRIVES if drive not in self.unplugged]

    def pick(self, *, seen=False):
        """A file that is online. No library can follow a picture that it never saw at its path."""
        if not any(key[0] in self.online() for key in self.files):
            self.plug_in()
            self.bring_back()
        key = self.random.choice([key for key in self.files if key[0] in self.online()])
        if seen or self.files[key].edit_is_unseen:
            self.annotate()
        return key

    def annotate(self):
        self.library.annotate([self.root / drive for drive in self.online()])
        for key, file in self.files.items():
            if key[0] in self.online():
                file.edit_is_unseen = False
                shown = self.library.show(self.path(key))
                said = dict.fromkeys(shown.confirmed, True) | dict.fromkeys(shown.rejected, False)
                assert said.items() >= file.said.items(), key

    def relocate(self, key, place):
        new = self.new_key(place)
        self.path(key).rename(self.path(new))
        self.files[new] = self.files.pop(key)

    def move(self):
        self.relocate(self.pick(), self.random.choice(self.online()))

    def put_aside(self):
        self.relocate(self.pick(), "aside")

    def bring_back(self):
        for key in [key for key in self.files if key[0] == "aside"]:
            self.relocate(key, self.random.choice(self.online()))

    def copy(self):
        key = self.pick()
        new = self.new_key(self.random.choice(self.online()))
        shutil.copy(self.path(key), self.path(new))
        self.files[new] = replace(self.files[key], said=dict(self.files[key].said))

    def edit(self):
        path = self.path(key := self.pick(seen=True))
        self.random.choice(EDITS)(Image.open(path)).save(path, quality=self.random.randint(80, 95))
        self.files[key].content, self.files[key].edit_is_unseen = path.read_bytes(), True

    def rate(self):
        add_comment(self.path(key := self.pick()))
        self.files[key].content = self.path(key).read_bytes()

    def unplug(self):
        if not self.unplugged:
            drive = self.random.choice(DRIVES)
            (self.root / drive).rename(self.root / f"{drive}-away")
            self.unplugged.add(drive)

    def plug_in(self):
        for drive in self.unplugged:
            (self.root / f"{drive}-away").rename(self.root / drive)
        self.unplugged.clear()

    def note(self, key, concept, holds):
        """The word holds for the file's copies, and may hold for other edits of its picture."""
        for file in self.files.values():
            if file.content == self.files[key].content and not file.edit_is_unseen:
                file.said[concept] = holds
            elif file.picture == self.files[key].picture and file.said.get(concept) != holds:
                file.said.pop(concept, None)

    def correct(self):
        key, holds = self.pick(seen=True), self.random.random() < 0.5
        concept = self.random.choice(["zebra", "lion", "sky"])
        (self.library.confirm if holds else self.library.reject)(concept, self.path(key))
        self.note(key, concept, holds)

    def teach(self):
        key, name = self.pick(seen=True), f"thing {len(self.taught)}"
        self.library.teach(name, self.path(key), is_a="animal")
        self.taught.add(name)
        self.note(key, name, True)

    def export(self):
        (self.root / "knowledge.yaml").write_text(self.library.export_knowledge())
        self.library.export_csv(self.root / "annotations.csv")
        self.library.export_xmp(create=True)

    def import_(self):
        self.library.import_knowledge(self.root / "knowledge.yaml")

    def prune(self):
        self.library.status()
        self.library.prune()

    def back_up_and_restore(self):
        (self.root / "backup").unlink(missing_ok=True)
        self.library.backup(self.root / "backup")
        self.graph.write("MATCH (n) DETACH DELETE n")
        self.library.restore(self.root / "backup")

    def check(self):
        kinds = {arc.subject for arc in self.library.knowledge().relations("is_a")}
        assert kinds >= self.taught
        for key, file in self.files.items():
            assert self.path(key).read_bytes() == file.content


@pytest.mark.parametrize("seed", SEEDS)
def test_no_correction_or_teaching_is_lost_and_no_photo_changes(small, graph, album, seed):
    history = History(small, graph, album, seed)
    steps = history.random.sample(History.STEPS * ROUNDS, len(History.STEPS) * ROUNDS)
    for step in (*steps, "plug_in", "bring_back", "annotate"):
        print(step)  # The history, should it fail.
        getattr(history, step)()
        history.check()
