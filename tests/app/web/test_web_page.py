"""The page in headless Chromium, as a user works it. Any console error fails a test."""

import re
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from petrilens.ingest.activity import FOLDER, published
from petrilens.progress import silent
from petrilens.web.server import Server

FLAGS = ["--disable-gpu", "--disable-quic", "--disable-background-networking"]
MARKUP = "<img src=x onerror=alert(1)>"
PATIENCE = 60_000


pytestmark = [pytest.mark.browser, pytest.mark.model]


@pytest.fixture(scope="module")
def chromium():
    program = next(filter(None, map(shutil.which, ("chromium", "chromium-browser"))), None)
    if not program:
        pytest.skip("Chromium is not on PATH")
    expect.set_options(timeout=PATIENCE)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=FLAGS)


@pytest.fixture
def errors():
    return []


@pytest.fixture
def visit(chromium, library, errors):
    """Opens the page on `library`."""
    with Server(library) as server, chromium.new_context() as context:
        context.set_default_timeout(PATIENCE)
        page = context.new_page()
        page.on("console", lambda message: errors.append(message.text))
        page.on("pageerror", lambda error: errors.append(str(error)))

        def visit(query=""):
            page.goto(server.url + query)
            return page

        yield visit
        assert errors == []


def shows(page, *names):
    endings = [re.compile(f"{re.escape(name)}$") for name in names]
    expect(page.locator(".tile .name")).to_have_text(endings)


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def test_search_ask_why_reject_and_undo(annotated, album, visit, errors):
    page = visit()
    shows(page, "cat.png", "coffee.png", "rocket.jpg")
    page.locator("#related").get_by_role("link", name="rocket").click()
    shows(page, "rocket.jpg")
    box = page.get_by_role("combobox", name="Search")
    box.fill("anim")
    page.get_by_role("option", name=re.compile(r"^animal\b")).first.click()
    shows(page, "cat.png")
    expect(page).to_have_url(re.compile(r"\?q=animal$"))

    page.get_by_role("option", name="cat.png").click()
    page.locator("[data-concept=animal] .annotation").click()
    steps = annotated.explain(album / "cat.png", "animal").steps
    expect(page.locator(".net .transition rect")).to_have_count(len(steps))
    expect(page.locator(".net .place circle")).to_have_count(len(steps) + 1)
    expect(page.locator(".net .goal .token")).to_have_text(f"{steps[-1].truth:.2f}")
    expect(page.locator("#overlay .lit .region").first).to_be_visible()
    page.reload()
    page.locator("#why").get_by_role("button", name="Reject animal").click()
    expect(page.locator("#why")).to_contain_text("you rejected animal")
    assert not annotated.search("cat")
    page.locator("#toast").get_by_role("button", name="Undo").click()
    expect(page.locator(".net")).to_be_visible()
    assert annotated.search("cat")

    page.get_by_role("button", name="More like this").click()
    expect(box).to_have_value(re.compile("^like:"))
    shows(page, "cat.png")
    page.go_back()
    expect(page.locator("#photo-name")).to_be_visible()

    visit("?q=dog+and+or")
    expect(page.locator("#notes")).to_contain_text("The query fails at character 9")
    assert "400" in errors.pop()


def test_teach_and_correct_by_keyboard_with_names_that_look_like_markup(library, album, visit):
    cat = (album / "cat.png").rename(album / f"{MARKUP}.png")
    library.annotate(album)
    page = visit()
    shows(page, cat.name, "coffee.png", "rocket.jpg")
    press(page, "g", "Space", "t")
    page.keyboard.type(MARKUP)
    press(page, "Tab", "p", "e", "t", "Enter")
    expect(page.locator("#toast")).to_contain_text(f"Taught “{MARKUP}” from 1 photo")
    shows(page, cat.name)
    assert library.describe(MARKUP)[0].object == "pet"

    press(page, "g", "Enter")
    expect(page.locator("#photo-name")).to_have_text(cat.name)
    expect(page.get_by_role("button", name=f"Confirm {MARKUP}", pressed=True)).to_be_visible()
    press(page, "ArrowDown", "Enter")
    expect(page.locator(".net")).to_be_visible()
    press(page, "Escape", "Escape")
    expect(page.get_by_role("option", name=cat.name)).to_be_focused()

    press(page, "/")
    page.keyboard.type("not ")
    page.keyboard.type("fel")
    expect(page.locator("#search li").first).to_contain_text("feline")
    press(page, "ArrowDown", "Enter")
    expect(page.locator("#count")).to_have_text("2 photos")
    press(page, "ArrowDown", "Shift+ArrowRight", "Tab", "Tab", "Tab")
    page.keyboard.type("indoor")
    press(page, "Tab", "Enter")
    expect(page.locator("#toast")).to_contain_text("Confirmed “indoor” on 2 photos")
    assert library.show(album / "rocket.jpg").confirmed == ("indoor",)
    press(page, "u")
    expect(page.locator("#toast")).to_contain_text("Took back")
    assert library.show(album / "rocket.jpg").confirmed == ()

    visit("?view=knowledge&concept=pet")
    expect(page.locator("#concept").get_by_role("link", name=f"{MARKUP} 1")).to_be_visible()
    page.get_by_role("treeitem", selected=True).press("ArrowLeft")
    press(page, "ArrowLeft", "Enter")
    expect(page.locator("#concept h1")).to_have_text("domestic animal")
    expect(page.get_by_role("treeitem", selected=True)).to_have_text("domestic animal1")


def test_from_an_empty_library_to_more_photos_than_a_page_holds(library, album, visit):
    page = visit()
    expect(page.locator("#empty pre")).to_be_visible()
    with published(library._space.subfolder(FOLDER), silent) as progress:
        progress("Annotating", 1200, 5000)
        expect(page.locator("#activity")).to_contain_text("Annotating: 1,200 of 5,000")
        library.cypher(
            "UNWIND range(1000, 1399) AS n CREATE (:Petrilens:Photo "
            "{id: $stem + n, pixel_id: '', paths: [$path], missing: false, width: 3, height: 2})",
            {"stem": "a" * 28, "path": str(album / "rocket.jpg")},
            write=True,
        )
    expect(page.locator("#activity")).to_be_hidden()
    expect(page.locator("#count")).to_have_text("400 photos")
    press(page, "g", "End")
    expect(page.locator(".tile:focus")).to_have_attribute("aria-posinset", "100")
    press(page, "Control+a")
    expect(page.locator("#selected")).to_have_text("400 selected")
    press(page, "End")
    expect(page.locator(".tile:focus")).to_have_attribute("aria-posinset", "400")
    expect(page.locator(".tile:focus")).to_be_in_viewport()
    assert page.locator(".tile").count() < 100
