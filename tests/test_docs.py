"""The examples in the docs run, and their links lead somewhere."""

import re
import shlex

import pytest
from repository import ROOT
from typer import Context
from typer.main import get_command

from petrilens.cli import app

PAGES = {
    page: page.read_text(encoding="utf-8") for page in (*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"))
}


def blocks(*languages):
    fence = re.compile(rf"^```(?:{'|'.join(languages)})\n(.*?)^```", re.M | re.S)
    return [block for text in PAGES.values() for block in fence.findall(text)]


def commands():
    lines = (line for block in blocks("sh", "console") for line in block.splitlines())
    found = (re.search(r"(?:^|\s)petrilens (.*)", line) for line in lines)
    return [shlex.split(match[1], comments=True) for match in found if match]


def test_each_command_line_is_understood():
    assert len(commands()) > 10
    for arguments in commands():
        command = get_command(app)
        while hasattr(command, "commands"):
            _, command, arguments = command.resolve_command(Context(command), arguments)
        command.make_context(command.name, arguments)


def test_the_python_examples_run(graph, capsys):
    for block in blocks("python"):
        exec(block, {})
    assert "is_a animal" in capsys.readouterr().out


def test_the_searches_and_the_cypher_examples_run(annotated, warnings):
    queries = [arguments[1] for arguments in commands() if arguments[0] == "search"]
    unknown = [query for query in queries if annotated.search(query).notes]
    assert unknown == ["Emma in Paris 2019..2021"]  # This library has neither name.
    for block in blocks("cypher"):
        annotated.cypher(block, dict.fromkeys(re.findall(r"\$(\w+)", block), "cat"), write=True)
    assert annotated.describe("margay")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_each_link_leads_to_a_file_and_a_heading(page):
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", PAGES[page]):
        target = (page.parent / file).resolve() if file else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", PAGES[target], re.M)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]
