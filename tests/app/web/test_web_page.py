"""The page in headless Chromium, as users work it: wide and narrow, by mouse and by keys alone."""

import re
import shutil
import threading
import zipfile
from urllib.parse import urlsplit

import pytest
from PIL import Image
from playwright.sync_api import expect
from video_files import video

from petrilens import Library
from petrilens.web.server import Server

MARKUP = "<img src=x onerror=alert(1)>"
ALL = ("cat.png", "coffee.png", "rocket.jpg")
KEYWORDS = """<x:xmpmeta xmlns:x="adobe:ns:meta/">
<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">
<rdf:Description xmlns:dc="http://purl.org/dc/elements/1.1/" xmlns:xmp="http://ns.adobe.com/xap/1.0/"
 xmlns:e="http://iptc.org/std/Iptc4xmpExt/2008-02-29/" xmp:Rating="4">
<dc:subject><rdf:Bag><rdf:li>&lt;b&gt;"Ours"</rdf:li></rdf:Bag></dc:subject>
<e:PersonInImage><rdf:Bag><rdf:li>Marisol Vega</rdf:li></rdf:Bag></e:PersonInImage>
</rdf:Description></rdf:RDF></x:xmpmeta>"""

pytestmark = pytest.mark.browser
once = pytest.mark.parametrize("user", ["1440-mouse-light"], indirect=True)


def names(matches):
    return [match.path.name for match in matches]


@pytest.fixture
def timeline(small, tmp_path, count=600):
    """Photos `n.jpg` with no records, 25 a month back from December 2025."""
    Image.new("RGB", (30, 20), "teal").save(picture := tmp_path / "picture.jpg")
    small.cypher(
        """UNWIND range(0, $count - 1) AS n
        CREATE (:Petrilens:Photo {
          id: $stem + (1000 + n), pixel_id: '', paths: [$folder + '/' + n + '.jpg'], missing: false,
          width: 3, height: 2, setting: 'default', sources: [], stamp: 1,
          taken: toString(date('2025-12-28') - duration({months: n / 25, days: n % 25})) + 'T10:00'
        })""",
        {"stem": "a" * 28, "folder": str(picture.parent), "count": count},
        write=True,
    )
    for number in range(count):
        picture.with_name(f"{number}.jpg").hardlink_to(picture)


def test_start_with_a_folder_stop_and_resume(user, small, album, monkeypatch):
    (album / "broken.jpg").write_bytes(b"no photo")
    (album / "inner").mkdir()
    may_go_on, with_progress = threading.Event(), Library.with_progress

    def held_up(library, progress):
        def report(*step):
            progress(*step)
            may_go_on.wait(60)

        return with_progress(library, report)

    monkeypatch.setattr(Library, "with_progress", held_up)
    page = user.visit()
    expect(page.locator("#folder-path")).not_to_be_empty()
    user.type(page.locator("#folder-path"), str(album.parent))
    user.press("Enter")
    user.button("album")
    expect(page.locator("#folder-list li")).to_have_text(["Up", "inner"])
    user.inspect("welcome")
    user.button("Add the photos in this folder")
    expect(page.locator("#filling")).to_be_visible()
    user.button("Stop")
    expect(page.locator("#activity")).to_contain_text("Stopping")
    may_go_on.set()
    expect(page.locator("#activity")).to_contain_text("Stopped")
    assert len(small.photos()) < 3
    user.button("Resume")
    user.sees(*ALL)
    expect(page.locator("#activity")).to_contain_text("1 file could not be read")

    with Image.open(album / "cat.png") as cat:
        cat.resize((300, 200)).save(album / "inner" / "small.jpg")
    user.button("Add photos")
    expect(page.locator("#known li")).to_have_text([str(album)])
    user.inspect("add")
    user.button("Look for new photos there")
    expect(page.locator("#count")).to_have_text("4 photos")
    user.link("Duplicates")
    expect(page.locator(".copies .path")).to_have_text([re.compile("cat.png"), re.compile("small")])
    expect(page.locator(".copies li").first).to_contain_text("Best copy · 451 × 300")
    user.inspect("duplicates")


def test_the_timeline_scrubs_and_keeps_its_place(user, timeline):
    page = user.visit()
    expect(page.locator("#count")).to_have_text("600 photos")
    expect(page.locator("#months h2").first).to_have_text("December 202525")
    user.inspect("timeline")
    scrubber = page.get_by_role("slider", name="Month")
    if user.by_keys:
        user.reach(scrubber)
        user.press("PageDown")
    else:
        rail = scrubber.bounding_box()
        scrubber.click(position={"x": 10, "y": rail["height"] / 2 + 2})
    expect(scrubber).to_have_attribute("aria-valuetext", "December 2024")
    expect(user.tile("306.jpg")).to_be_in_viewport()
    assert page.locator(".tile").count() < 70

    user.open("306.jpg")
    place, entries = page.evaluate("[scrollY, history.length]")
    user.button("Next photo")
    expect(page.locator("#photo-name")).to_have_text("307.jpg")
    page.reload()
    expect(page.locator("#photo-name")).to_have_text("307.jpg")
    user.button("Back")
    expect(user.tile("306.jpg")).to_be_in_viewport()
    assert page.evaluate("scrollY") == pytest.approx(place, abs=2)
    user.open("306.jpg")
    page.go_back()
    expect(page.locator("#viewer")).to_be_hidden()
    assert page.evaluate("[scrollY, history.length]") == pytest.approx([place, entries], abs=2)

    user.visit(f"?photo={'a' * 28}1099")
    expect(page.locator("#photo-name")).to_have_text("99.jpg")
    user.press("ArrowRight", "ArrowRight")
    expect(page.locator("#photo-name")).to_have_text("101.jpg")
    user.press("Escape")
    expect(page.locator(".tile.cursor")).to_have_attribute("data-name", "101.jpg")
    user.press("Shift+End")
    expect(page.locator("#selected")).to_have_text("499 selected")
    user.press("Control+a")
    expect(page.locator("#selected")).to_have_text("600 selected")


def test_search_in_parts_with_facets_and_saved_searches(user, small, album):
    (album / "coffee.png.xmp").write_text(KEYWORDS)
    small.annotate(album, quick=True)
    page = user.visit()
    user.sees(*ALL)
    user.select("rocket.jpg")
    user.unfold_facets()
    user.link("Marisol Vega 1", "#facets")
    user.sees("coffee.png")
    user.link('<b>"Ours" 1', "#facets")
    expect(page.locator(".part")).to_have_count(2)
    user.sees("coffee.png")
    user.type(page.locator("#query"), "")
    user.sees(*ALL)
    user.link("cat 1", "#facets")
    user.sees("cat.png")

    for typed, offered in {"vega": "Marisol Vega", "rockets": "rocket", "aniaml": "animal"}.items():
        user.type(page.locator("#query"), typed)
        expect(page.locator("#search li").first).to_contain_text(offered)
    user.choose(page.locator("#search li").first)
    expect(page).to_have_url(re.compile(r"\?q=animal$"))

    user.search("cats with a zebra")
    expect(page.locator(".part")).to_have_text(["cat", "zebra"])
    expect(page.locator("#nothing")).to_contain_text("“zebra” emptied it")
    user.inspect("nothing")
    user.link("See weaker matches")
    expect(page.locator("#truth-value")).to_have_text("0.00")
    user.search("coffee and zebra")
    expect(page.locator("#truth-value")).to_have_text("0.50")
    user.button("Change coffee")
    page.keyboard.insert_text("cat or rocket")
    user.press("Enter")
    expect(page.locator(".part").first).to_contain_text("cat or rocket")
    user.button("Remove zebra")
    user.sees(*names(small.search("cat or rocket")))
    expect(user.tile("rocket.jpg")).to_have_attribute("aria-selected", "true")

    user.button("Save this search")
    page.keyboard.insert_text('"my things"')
    user.button("Save")
    user.is_told("Saved the search as “my things”")
    expect(page.get_by_role("region", name="Saved searches")).to_contain_text("my things2")
    user.sees(*names(small.search("my things")))
    user.inspect("results")

    user.button("Select all")
    expect(page.locator("#selected")).to_have_text("2 selected")
    with page.expect_download() as download:
        user.button("Download the originals")
    with zipfile.ZipFile(download.value.path()) as archive:
        files = {name: archive.read(name) for name in archive.namelist()}
    assert files == {name: (album / name).read_bytes() for name in ("cat.png", "rocket.jpg")}


def test_a_photo_explains_itself_and_is_corrected_only_on_purpose(user, small, album):
    cat = (album / "cat.png").rename(album / f"{MARKUP}.png")
    cat.with_suffix(".png.xmp").write_text(KEYWORDS)
    small.annotate(album)
    page = user.visit("?q=animal+without+rocket")
    user.open(cat.name)
    explained = small.explain(cat, "animal without rocket")
    expect(page.locator("#why .sentence")).to_have_text(explained.sentence)
    expect(page.locator(".net .transition")).to_have_count(len(explained.steps))
    expect(page.locator("#overlay .object")).to_have_count(1)
    expect(page.locator("#facts")).to_contain_text('PeopleMarisol VegaKeywords<b>"Ours"')
    expect(page.locator("#facts")).to_contain_text("CameraPENTAX K100D SuperRating4 of 5")
    user.inspect("photo")

    user.type(page.locator("#ask input"), "cat and zebra")
    user.press("Enter")
    expect(page.locator("#why .parts .fails")).to_have_text(re.compile("zebra.*the weakest"))
    user.inspect("why-not")
    user.use(page.locator("[data-concept=cat] .annotation"))
    expect(page.locator("#why h3")).to_have_text("Why cat?")
    page.keyboard.type("cxutrm")
    expect(page.locator("#ask input")).to_have_value("cxutrm")
    user.press("Control+a", "Delete")

    confirm = page.locator("#why").get_by_role("button", name="Confirm cat")
    if user.by_keys:
        user.reach(confirm)
        for press in (page.keyboard.down, page.keyboard.down, page.keyboard.up):
            press("Enter")
    else:
        confirm.dblclick()
    expect(confirm).to_have_attribute("aria-pressed", "true")
    assert small.show(cat).confirmed == ("cat",)
    small.confirm("sky", album / "rocket.jpg")
    user.button("Undo: Confirmed “cat” on 1 photo.", "#toast")
    expect(confirm).to_have_attribute("aria-pressed", "false")
    assert small.show(album / "rocket.jpg").confirmed == ("sky",)
    user.button("Redo", "#toast")
    expect(confirm).to_have_attribute("aria-pressed", "true")
    user.use(confirm)
    user.is_told("Took back your word")
    assert small.show(cat).confirmed == ()

    with page.expect_download() as download:
        user.button("Download")
    assert download.value.path().read_bytes() == cat.read_bytes()
    user.button("Copy path")
    user.is_told("Copied")
    assert page.evaluate("navigator.clipboard.readText()") == str(cat)
    user.button("More like this")
    expect(page.locator(".tile")).to_have_count(3)

    shutil.copyfile(album / "coffee.png", cat)
    page.reload()
    expect(user.tile(cat.name)).to_contain_text("Changed")
    user.open(cat.name)
    expect(page.locator("#warning")).to_contain_text("changed on disk")


def test_teach_by_a_box_answer_and_manage_the_concept(user, small, album):
    with Image.open(album / "cat.png") as cat:
        cat.transpose(Image.Transpose.FLIP_LEFT_RIGHT).save(album / "mirrored.png")
    small.annotate(album)
    page = user.visit()
    user.select("cat.png")
    user.button("Teach…", "#selection")
    user.button("cat", "#box-choices")
    expect(page.locator("#box")).to_be_visible()
    user.button("Whole photo")
    if user.by_keys:
        user.reach(page.locator("#canvas"))
        user.press(
            "ArrowLeft", *["ArrowLeft", "ArrowUp"] * 3, *["Shift+ArrowRight", "Shift+ArrowDown"] * 6
        )
    else:
        frame = page.locator("#canvas").bounding_box()
        for share, act in ((0.1, page.mouse.down), (0.9, page.mouse.up)):
            page.mouse.move(
                frame["x"] + share * frame["width"], frame["y"] + share * frame["height"]
            )
            act()
    expect(page.locator("#box-text")).to_contain_text("10% to 90% across, and 10% to 90% down")
    user.type(page.get_by_label("Name", exact=True), MARKUP)
    user.type(page.get_by_label("It is a kind of"), "ca")
    offered, buttons = (page.locator(f"#teach {one}").bounding_box() for one in ("ul", "footer"))
    assert offered["y"] + offered["height"] < buttons["y"]
    user.choose(page.locator("#teach li").first)
    user.inspect("teach")
    with page.expect_request("**/api/teach") as request:
        user.button("Teach")
    [box] = request.value.post_data_json["boxes"].values()
    assert box == pytest.approx([0.1, 0.1, 0.9, 0.9], abs=0.01)
    user.is_told(f"Taught “{MARKUP}” from 1 photo. 1 more photo gained it.")
    user.sees("cat.png", "mirrored.png")

    expect(page.locator("#review img")).to_have_attribute("alt", "mirrored.png")
    user.inspect("review")
    user.button("No")
    user.sees("cat.png")
    user.button("Changes", "#top")
    expect(page.locator("#change-list .strip img")).to_have_count(1)
    user.inspect("changes")
    user.button(f"Undo: Rejected “{MARKUP}” on 1 photo.", "#changes")
    user.button("Close", "#changes")
    user.sees("cat.png", "mirrored.png")

    user.visit("?view=knowledge&concept=cat")
    user.link(f"{MARKUP} 2", "#concept")
    user.button("Rename…")
    page.keyboard.insert_text("“Chelsea”")
    user.press("Enter")
    expect(page.locator("#concept h1")).to_have_text("Chelsea")
    user.inspect("knowledge")
    user.button("Delete")
    user.is_told("Deleted “Chelsea”")
    assert "Chelsea" not in small.knowledge().concepts
    user.button("Undo: Deleted “Chelsea”.", "#toast")
    expect(page.get_by_role("treeitem", name="Chelsea 2")).to_be_visible()
    user.button("Queries and keys")
    user.inspect("help")


@once
def test_it_follows_the_commands_and_a_cancelled_lesson_leaves_nothing(user, small, album, run):
    page = user.visit()
    expect(page.locator("#welcome")).to_be_visible()
    run("annotate", album, "--quick")
    user.sees(*ALL)
    user.search("not zebra")
    user.sees(
        *(row["path"].rpartition("/")[2] for row in run("search", "not zebra", "--json").rows)
    )
    user.link("Knowledge")
    run("teach", "Chelsea", album / "cat.png")
    expect(page.get_by_role("tree")).to_contain_text("animal")
    page.get_by_label("Find a concept").fill("chel")
    expect(page.get_by_role("treeitem", name="Chelsea 1")).to_be_visible()

    held = []
    page.route("**/api/teach", lambda route: held.append(route))
    user.button("New concept…")
    page.keyboard.insert_text("teacup")
    with page.expect_request("**/api/teach"):
        user.button("Teach")
    user.button("Cancel", "#teach")
    held[0].continue_()
    user.is_told("Cancelled")
    assert "teacup" not in small.knowledge().concepts


@once
def test_a_video_plays_from_the_moment_found(user, small, album):
    scenes = [Image.open(album / name).convert("RGB").resize((320, 240)) for name in ALL[1::-1]]
    video(album / "clip.mp4", scenes, seconds=4)
    small.annotate(album / "clip.mp4", quick=True)
    [found] = small.search("cat")
    page = user.visit("?q=cat")
    expect(user.tile("clip.mp4")).to_contain_text("▶ 0:04")
    user.open("clip.mp4")
    player = page.locator("video").element_handle()
    player.evaluate(
        "(video) => video.played.length || new Promise((go) => video.ontimeupdate = go)"
    )
    expect(page.locator("#facts")).to_contain_text("Length0:08")
    assert player.evaluate("(video) => video.played.start(0)") == pytest.approx(found.at, abs=0.3)


@once
def test_it_recovers_from_a_failed_page_and_a_stopped_server(user, small, timeline):
    with Server(small) as first:
        user.url = first.url
        page = user.visit()
        expect(page.locator("#count")).to_have_text("600 photos")
        page.route("**/api/tiles?*", lambda route: route.abort())
        user.press("Alt+g", "End")
        expect(page.locator("#fault")).to_contain_text("Trying again")
        page.unroute("**/api/tiles?*")
        expect(user.tile("599.jpg")).to_be_in_viewport()
        expect(page.locator("#fault")).to_be_empty()
        expect(page).to_have_url(re.compile("at="))
    expect(page.locator("#fault")).to_contain_text("does not answer")
    with Server(small, urlsplit(first.url).port) as second:
        page.context.new_page().goto(second.url)
        expect(page).to_have_url(re.compile(re.escape(second.url)))
        expect(user.tile("599.jpg")).to_be_in_viewport()
        for one in page.context.pages:
            one.close()
    assert all("Failed to load resource" in error for error in user.errors)
    user.errors.clear()
