"""The command line: its JSON keys, its exit codes, and its docs."""

import io
import os
import subprocess
import sys

import pytest
from PIL import Image
from repository import ROOT
from typer import Context
from typer.main import get_command

from petrilens import Library
from petrilens.cli import app, shield_globs
from petrilens.cli.demo import classic_tour
from petrilens.cli.terminal import Terminal

DOCS = ROOT / "docs"


def leaves(group, prefix=""):
    for name in group.commands:
        _, command, _ = group.resolve_command(Context(group), [name])
        if hasattr(command, "commands"):
            yield from leaves(command, f"{name} ")
        else:
            yield prefix + name, command


@pytest.mark.parametrize(("name", "command"), list(leaves(get_command(app))), ids=lambda x: "")
def test_each_command_and_option_is_in_the_docs(name, command):
    rows = [
        line
        for line in (DOCS / "commands.md").read_text(encoding="utf-8").splitlines()
        if line.startswith((f"| `{name}`", f"| `{name} "))
    ]
    assert command.help and rows, f"{name} lacks docs"
    options = {option for one in command.params for option in one.opts if option.startswith("--")}
    assert {"--json", "--library"} <= options
    assert [one for one in options - {"--json", "--library"} if one not in rows[0]] == []


def test_each_method_of_library_is_in_the_docs():
    page = (DOCS / "python.md").read_text(encoding="utf-8")
    assert [name for name in vars(Library) if name[0] != "_" and f"`{name}" not in page] == []


def test_a_glob_to_exclude_is_joined_to_its_option():
    typed = ["annotate", "--exclude", "*.png", "*.jpg"]
    assert shield_globs(typed) == ["annotate", "--exclude=*.png", "*.jpg"]


def test_ctrl_c_during_the_imports_prints_no_traceback():
    code = (
        "import sys\n"
        "class Interrupt:\n"
        "    def find_spec(name, *_):\n"
        "        if name == 'typer': raise KeyboardInterrupt\n"
        "sys.meta_path.insert(0, Interrupt)\n"
        "from petrilens.__main__ import main; sys.exit(main())"
    )
    done = subprocess.run([sys.executable, "-c", code], capture_output=True)
    assert (done.returncode, done.stderr) == (130, b"")


def test_help_imports_nothing_heavy():
    code = (
        "import sys; from petrilens.cli import main; main(['--help'])\n"
        "assert not {'numpy', 'neo4j', 'rich', 'PIL', 'yaml'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True, capture_output=True)


@pytest.mark.model
def test_the_main_job_in_json_and_for_people(graph, run, album, tmp_path, monkeypatch):
    cat = (album / "cat.png").rename(album / "[red]\x1b[2J cat.png")
    (album / "broken.jpg").write_bytes(b"no photo")
    [done] = run("--json", "annotate", album).rows
    assert (done["added"], done["unchanged"]) == (3, 0)
    assert done["skipped"][0].keys() == {"path", "reason"}

    [match] = run("search", "cat", "--json").rows
    assert (match["path"], match["paths"]) == (str(cat), [str(cat)])
    listed = run("search", "cat", "or", "zebra", "--show-cypher")
    assert listed.out.endswith("[red]\\x1b[2J cat.png\n") and "MATCH" in listed.err
    assert run("search", "zebra", "--json").rows == []

    [shown] = run("show", cat, "--json", "--overlay", tmp_path / "overlay.png").rows
    assert {"concept", "truth", "kind", "source"} <= shown["annotations"][0].keys()
    assert all(0 <= edge <= 1 for region in shown["regions"] for edge in region["box"])
    assert Image.open(tmp_path / "overlay.png").width > 0
    assert "cat" in run("show", cat).out.splitlines()[-1]
    [explained] = run("explain", cat, "animal", "--json").rows
    assert {"inputs", "relation", "output", "truth"} <= explained["steps"][-1].keys()
    assert "--is_a-->" in run("explain", cat, "animal").out

    copies = tmp_path / "copies"
    copies.mkdir()
    (copies / "rocket.jpg").write_text("mine")
    for _ in range(2):
        assert run("search", "rocket", "--copy-to", copies).code == 0
    assert sorted(path.name for path in copies.iterdir()) == ["rocket-2.jpg", "rocket.jpg"]
    assert (copies / "rocket.jpg").read_text() == "mine"

    assert run("export", "xmp", "--create", "--dry-run").code == 0 and not list(album.glob("*.xmp"))
    assert run("export", "--json", "xmp", "--create", "--query", "cat").rows[0]["photos"] == 1
    assert "animal|" in next(album.glob("*.xmp")).read_text()
    assert run("annotate", album, "--json").rows[0]["added"] == 0
    assert run("show", cat, "--json").rows == [shown]
    for kind in ("csv", "coco", "masks"):
        assert run("export", kind, tmp_path / kind, "--json").rows[0]["photos"] == 3
    assert Image.open(tmp_path / "masks" / "coffee.png").size == (600, 400)

    cat.unlink()
    for arguments in (("search", "cat"), ("show", cat), ("status",)):
        told = run(*arguments)
        assert "After a move, run `petrilens annotate`" in told.out + told.err
    for answer, code, missing in (("", 1, 1), ("n\n", 0, 1), ("y\n", 0, 0)):
        monkeypatch.setattr("sys.stdin", io.StringIO(answer))
        pruned = run("prune")
        assert pruned.code == code and "cat.png" in pruned.err
        assert run("status", "--json").rows[0]["missing"] == missing


def test_cypher_and_knowledge_commands(graph, run, tmp_path):
    query = (
        "MATCH path = (cat:Concept {name: $name})-[:IS_A]->() "
        "RETURN cat, path, $n + 1 AS n, date('2020-01-02') AS day, 0.0 / 0 AS nan LIMIT 1"
    )
    [row] = run("cypher", query, "--param", "name=cat", "--param", "n=2", "--json").rows
    assert (row["cat"]["name"], row["n"], row["day"], row["nan"]) == ("cat", 3, "2020-01-02", None)
    assert len(row["path"]["nodes"]) == 2
    assert "cannot" in run("kb", "describe", "penguins").out
    assert run("kb", "relate", "lion", "tiger", "--json").rows[0]["truth"] == 1
    (tmp_path / "all.yaml").write_text(run("kb", "export").out, encoding="utf-8")
    assert "0 added, 0 changed, 0 removed" in run("kb", "import", tmp_path / "all.yaml").out

    cycle = "MATCH (a:Concept {name: 'animal'}), (b:Concept {name: 'cat'}) CREATE (a)-[:IS_A]->(b)"
    assert (run("cypher", cycle).code, run("kb", "check").code) == (1, 0)
    assert (run("cypher", cycle, "--write").code, run("kb", "check").code) == (0, 1)

    (tmp_path / "more.yaml").write_text("concepts: {crème brûlée: {}}", encoding="utf-8")
    assert run("kb", "import", tmp_path / "more.yaml").code == 0
    ascii_only = {**os.environ, "LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}
    export = [sys.executable, "-m", "petrilens", "kb", "export"]
    assert subprocess.check_output(export, env=ascii_only).decode() == run("kb", "export").out

    with subprocess.Popen(export, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as reader:
        reader.stdout.close()
        assert (reader.stderr.read(), reader.wait()) == (b"", 0)

    for code, *arguments in (
        (2, "serch"),
        (2, "search", "cat", "--min-truth", "2"),
        (2, "search", "(cat and"),
        (2, "cypher", "RETURN 1", "--param", "x"),
        (2, "kb", "import"),
        (2, "teach", "Rex", "--instance"),
        (1, "annotate", tmp_path / "nowhere"),
        (1, "show", tmp_path / "nowhere.jpg"),
        (1, "unload", "nothing"),
        (1, "cypher", "RETRUN 1"),
    ):
        failed = run(*arguments)
        assert (failed.code, failed.out, failed.err.count("\n")) == (code, "", 1), arguments

    graph.write("MATCH (meta:Meta) SET meta.format = 99")
    assert "Upgrade petrilens" in run("search", "cat").err


@pytest.mark.model
def test_the_demo_has_a_server_of_its_own_whose_backup_suits_the_users(graph, run, tmp_path):
    demo = run("demo", "--folder", tmp_path / "demo")
    assert demo.code == 0, demo.err
    assert "motorcycle_left.png" in demo.out and "--is_a-->" in demo.out
    assert graph.read("MATCH (n) RETURN n") == []
    with Library(tmp_path / "demo" / "library", managed=True) as managed:
        managed.backup(tmp_path / "backup")
        vehicles = list(managed.search("vehicle"))
    assert run("db", "stop", "--library", managed.folder, "--json").rows[0]["stopped"]
    assert run("restore", tmp_path / "backup").code == 0
    with Library(tmp_path / "library") as own:
        assert vehicles and list(own.search("vehicle")) == vehicles


def test_the_classic_demo_says_that_its_landscapes_are_generated(library, tmp_path, capsys):
    classic_tour(Terminal(None, json=False), library, tmp_path)
    out = capsys.readouterr().out
    assert all(
        text in out
        for text in ("generated", "is_above", "petrilens explain", "@landscapes  ", "sum Z")
    )
