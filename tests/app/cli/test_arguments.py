"""Names that users really pass, and files that they name by mistake."""

import os

import pytest

pytestmark = pytest.mark.model

WRITERS = {
    "backup": ("backup",),
    "csv": ("export", "csv"),
    "coco": ("export", "coco"),
    "knowledge": ("kb", "export"),
    "overlay": ("show", "cat.png", "--overlay"),
}


def test_a_command_replaces_only_a_file_of_its_own_kind(small, album, run, monkeypatch):
    monkeypatch.chdir(album)
    small.annotate(album / "cat.png")
    files = {name: album / ("overlay.png" if name == "overlay" else name) for name in WRITERS}
    files["backup"].touch()
    for name, command in WRITERS.items():
        assert [run(*command, files[name]).code for _ in range(2)] == [0, 0]
    (notes := album / "notes.png").write_text("the user's own")
    for name, command in WRITERS.items():
        for path in {*files.values(), notes} - {files[name]}:
            before = path.read_bytes()
            assert run(*command, path).code != 0
            assert path.read_bytes() == before


@pytest.mark.parametrize("name", ["~r.png", "~root", "~"])
def test_a_tilde_can_start_a_name(small, album, run, monkeypatch, name):
    monkeypatch.chdir(album)
    monkeypatch.setenv("HOME", str(album.parent / "home"))
    if name == "~":
        name = "~/cat.png"
        (album.parent / "home").mkdir()
    (album / "cat.png").rename(album.parent / "home" / "cat.png" if "/" in name else name)
    assert run("annotate", name, "--json").rows[0]["added"] == 1
    assert run("confirm", "zebra", name).code == 0
    assert run("show", name, "--json").rows[0]["confirmed"] == ["zebra"]
    assert "does not exist" in run("annotate", "~nobody-here.jpg").err


def test_an_argument_that_is_not_utf8_is_a_name_or_a_clear_error(small, album, run):
    odd = os.fsdecode(b"caf\xe9")
    try:
        (album / odd).mkdir()
    except OSError:
        pytest.skip("this file system takes only UTF-8 names")
    cat = (album / "cat.png").rename(album / odd / "cat.png")
    assert run("annotate", album, "--exclude", odd, "--json").rows[0]["added"] == 2
    assert run("annotate", album, "--json").rows[0]["added"] == 0
    assert run("annotate", album, "--unexclude", odd, "--json").rows[0]["added"] == 1
    for query in (f"in:{odd}", f"like:{cat}"):
        assert run("search", query, "--json").rows[0]["path"].endswith("cat.png")
    for command in (
        ("search", odd),
        ("search", f'"{odd}"'),
        ("teach", odd),
        ("confirm", odd, cat),
        ("explain", cat, odd),
        ("cypher", f"RETURN '{odd}'"),
        ("cypher", "RETURN $x", "--param", f"x={odd}"),
        ("unload", odd),
        ("kb", "describe", odd),
        ("export", "csv", album / f"{odd}.csv", "--query", odd),
        ("backup", album / f"{odd}.backup", "--json"),
        ("prune", "--yes", "--under", odd),
        ("forget", cat),
    ):
        ran = run(*command)
        assert ran.code == 0 or ran.err.count("\n") == 1, command
