"""The class path of Neo4j, on which no jar is signed.

Java checks a signed jar's signature at each start, and leaves its classes out of a class archive.
That took a third of the start, and adds nothing to the SHA-256 in the lock.
"""

import io
from collections.abc import Mapping, Sequence
from pathlib import Path
from textwrap import wrap
from zipfile import ZipFile

from petrilens.cache.built import load_built

_SIGNED = "eclipse-collections-"
_MANIFEST = "META-INF/MANIFEST.MF"
_SIGNATURE = (".SF", ".RSA", _MANIFEST)
_MANIFEST_WIDTH = 70


def class_path(jars: Path) -> Path:
    """A jar that holds only the list of the others, which is too long for a command line."""
    return jars / "built-1" / "class-path.jar"


def build_class_path(jars: Path, names: Sequence[str]) -> None:
    """Write that jar and the unsigned copies, unless they are there and whole."""
    signed = [name for name in names if name.startswith(_SIGNED)]

    def build() -> list[bytes]:
        urls = " ".join(name if name in signed else f"../{name}" for name in names)
        lines = wrap(f"Class-Path: {urls}", _MANIFEST_WIDTH, drop_whitespace=False)
        manifest = "Manifest-Version: 1.0\n" + "\n ".join(lines) + "\n"
        return [*(_unsigned(jars / name) for name in signed), _jar({_MANIFEST: manifest.encode()})]

    load_built([*map(class_path(jars).with_name, signed), class_path(jars)], build, Path.stat)


def _unsigned(path: Path) -> bytes:
    with ZipFile(path) as jar:
        return _jar(
            {name: jar.read(name) for name in jar.namelist() if not name.endswith(_SIGNATURE)}
        )


def _jar(entries: Mapping[str, bytes]) -> bytes:
    with ZipFile(content := io.BytesIO(), "w") as jar:
        for name, data in entries.items():
            jar.writestr(name, data)
    return content.getvalue()
