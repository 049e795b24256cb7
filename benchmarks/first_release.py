"""petrilens as it was first released, on Neo4j 5.26, and a library that it made.

It is installed from this repository's history, which needs git, uv, the network, and a Python 3.13
that uv can find or fetch.
"""

import shutil
import subprocess
from dataclasses import replace
from pathlib import Path

from commanding import Shell

from petrilens.folders import cache_folder
from petrilens.kb.server import jars
from petrilens.kb.server.home import DATABASE, USER, Home, Login

COMMIT = "c7ed29a"
SPECIES = ("lion", "zebra", "penguin")


def install(scratch: Path) -> Shell:
    """The first release, with a cache in `scratch` that shares today's models and jars."""
    source, venv, cache = scratch / "source", scratch / "venv", scratch / "cache"
    repository = Path(__file__).resolve().parents[1]
    for command in (
        ["git", "clone", "--quiet", "--no-checkout", repository, source],
        ["git", "-C", source, "checkout", "--quiet", COMMIT],
        ["uv", "venv", "--quiet", "--no-project", "--python", "3.13", venv],
        ["uv", "pip", "install", "--quiet", "--python", venv, source],
    ):
        subprocess.run(command, check=True, cwd=scratch)
    jars.install()
    cache.mkdir()
    for folder in cache_folder().iterdir():
        if folder == jars.jar_folder() or not folder.name.startswith("neo4j-"):
            (cache / folder.name).symlink_to(folder)
    return Shell(scratch / "library", {"PETRILENS_CACHE": str(cache)}, str(venv / "bin" / "python"))


def today(old: Shell, folder: Path) -> Shell:
    """Today's petrilens on the library in `folder`, with the cache of `old`."""
    return Shell(folder, old.variables)


def fill(old: Shell, data: Path) -> None:
    """Give the library photos, a training, a taught concept and corrections; then unplug them."""
    drive = old.folder.with_name("drive")
    for species in SPECIES:
        photos = sorted((data / "animals" / species).glob("*.jpg"))
        for part, chosen in {"album": photos[:4], f"train/{species}": photos[4:]}.items():
            (drive / part).mkdir(parents=True, exist_ok=True)
            for photo in chosen:
                shutil.copyfile(photo, drive / part / f"{species}-{photo.name}")
    lion, penguin, zebra = sorted((drive / "album").iterdir())[::4]
    old.run("annotate", drive / "album")
    old.run("load", drive / "train")
    old.run("teach", "Leo", lion, "--instance", "--is-a", "lion")
    old.run("confirm", "snow", penguin)
    old.run("reject", "zebra", zebra)
    shutil.rmtree(drive)


def login(shell: Shell) -> Login:
    """The way into the library's server, which this starts."""
    [status] = shell.run("db", "start")
    return Login(status["uri"], USER, Home(shell.folder / "neo4j").read_password(), DATABASE)


def copied(old: Shell, name: str) -> Shell:
    """The first release on a copy of its library, whose server must not be running."""
    return replace(old, folder=Path(shutil.copytree(old.folder, old.folder.with_name(name))))
