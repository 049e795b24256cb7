"""The jar that lists Neo4j's class path."""

from zipfile import ZipFile

import pytest

from petrilens.kb.server import jars
from petrilens.kb.server.class_path import class_path


@pytest.mark.server
def test_every_locked_jar_is_listed_and_none_is_signed():
    jars.install()
    listing = class_path(jars.jar_folder())
    with ZipFile(listing) as jar:
        manifest = jar.read("META-INF/MANIFEST.MF").decode()
    assert max(map(len, manifest.splitlines())) <= 72
    urls = manifest.replace("\n ", "").partition("Class-Path:")[2].split()
    paths = [listing.parent / url for url in urls]
    assert [path.name for path in paths] == [jar.name for jar in jars.locked_jars()]
    for path in paths:
        with ZipFile(path) as jar:
            assert not [name for name in jar.namelist() if name.endswith(".SF")], path.name
