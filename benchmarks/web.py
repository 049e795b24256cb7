"""The web page at 100,000 photos, in Chromium: the first screen, and memory through a long scroll.

The photos are bare nodes with dates and a few annotations, made in Cypher. Their files are links
to Corel-5k's. No model runs.
"""

import random
import shutil
import statistics
import time
from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta
from itertools import batched, cycle
from pathlib import Path

import psutil
from figures import Figure, main, scratch_library
from playwright.sync_api import Browser, Page, sync_playwright

from petrilens import Library
from petrilens.admin.removal import THUMBNAILS
from petrilens.web.server import Server

PHOTOS, SCROLLED, OPENINGS = 100_000, 10_000, 5
TARGET_SECONDS = 0.5
MOST_GROWTH = 1.2
SHARES = {"outdoor": 0.6, "sky": 0.4, "person": 0.3, "tree": 0.2, "water": 0.1, "dog": 0.02}
QUERIES = ("sky", "dog", "water or dog", "sky and tree", "tree without people", "taken:2020")
FLAGS = ["--disable-gpu", "--disable-quic", "--disable-background-networking"]

CREATE = """
UNWIND $rows AS row
CREATE (photo:Petrilens:Photo {
  id: row.id, pixel_id: row.id, paths: [row.path], missing: false, width: 3, height: 2,
  taken: row.taken, type: 'photo', setting: 'default', sources: [], stamp: 1
})-[:HAS_FILE]->(:Petrilens:File {
  path: row.path, size: row.size, mtime_ns: row.mtime, missing: false, sources: []
})
WITH photo, row UNWIND keys(row.truths) AS name
CREATE (photo)-[:HAS_ANNOTATION]->(:Petrilens:Annotation {
  photo: row.id, concept: name, truth: row.truths[name], source: 'inferred'
})"""

HELPERS = """
window.frame = () => new Promise(requestAnimationFrame);
window.screenShown = async (isNew = () => true) => {
  const inSight = () => [...document.querySelectorAll(".tile img")].filter((image) => {
    const { top, bottom } = image.getBoundingClientRect();
    return top < innerHeight && bottom > 0;
  });
  while (!inSight().length || !isNew()) await frame();
  await Promise.all(inSight().map((image) => image.decode()));
  await frame();
  return performance.now() / 1000;
};
window.opened = screenShown();"""
SEARCH = """async (query) => {
  document.querySelector("#query").value = query;
  const start = performance.now() / 1000;
  document.querySelector("#search").requestSubmit();
  return (await screenShown(() => document.querySelector(".part"))) - start;
}"""
SCROLL = """async (place) => {
  const tiles = () => [...document.querySelectorAll(".tile")];
  const last = () => Math.max(...tiles().map((tile) => tile.ariaPosInSet));
  while (last() < place) {
    scrollBy(0, innerHeight);
    await frame();
    await screenShown();
  }
}"""


def run(data: Path) -> Iterator[Figure]:
    with scratch_library() as library:
        fill(library, sorted((data / "corel5k").rglob("*.jp*g")))
        yield from measure(library)


def fill(library: Library, files: list[Path]) -> None:
    """Give the library `PHOTOS` photos, taken over twenty years."""
    folder, chance = library.folder.with_name("photos"), random.Random(0)
    folder.mkdir()

    def row(number: int, file: Path) -> dict[str, object]:
        (path := folder / f"{number}.jpg").symlink_to(file)
        taken = datetime(2026, 12, 31) - timedelta(minutes=105 * number)
        truths = {name: chance.random() for name in SHARES if chance.random() < 2 * SHARES[name]}
        facts = {"size": file.stat().st_size, "mtime": file.stat().st_mtime_ns, "truths": truths}
        return facts | {
            "id": f"{chance.getrandbits(128):032x}",
            "path": str(path),
            "taken": taken.isoformat(),
        }

    for rows in batched(map(row, range(PHOTOS), cycle(files)), 2000):
        library.cypher(CREATE, {"rows": list(rows)}, write=True)


def measure(library: Library) -> Iterator[Figure]:
    """Yield the times to a first screen, whose thumbnails are made anew, and the memory."""
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if not program:
        raise SystemExit("This benchmark needs Chromium on PATH.")
    with Server(library) as server, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=FLAGS)
        page = browser.new_page(viewport={"width": 1440, "height": 900})
        page.set_default_timeout(300_000)
        page.add_init_script(HELPERS)
        yield from _times(library, page, server.url)
        yield from _memory(browser, page, server.url)
        browser.close()


def _times(library: Library, page: Page, url: str) -> Iterator[Figure]:
    def open_page(*, changed: bool) -> tuple[float, float, float]:
        """The seconds and the CPU seconds to the first screen, and the seconds to the scrubber."""
        page.goto("about:blank")
        shutil.rmtree(library.folder / THUMBNAILS, ignore_errors=True)
        if changed:  # The server has no listing to reuse, and the browser none of the page's files.
            page.context.new_cdp_session(page).send("Network.clearBrowserCache")
            library.cypher("CREATE (n:Petrilens) SET n.touched = true", write=True)
        ours = psutil.Process()
        processes = [
            ours,
            *ours.children(recursive=True),
            psutil.Process(library.server.status().pid),
        ]
        start, before = time.perf_counter(), _cpu_seconds(processes)
        page.goto(url)
        first = page.evaluate("opened")
        cpu = _cpu_seconds(processes) - before
        page.wait_for_selector("#scrubber")
        scrubber = time.perf_counter() - start
        _wait_for_facets(page)
        return first, cpu, scrubber

    open_page(changed=False)
    for name, changed in {"again": False, "with nothing kept": True}.items():
        runs = [open_page(changed=changed) for _ in range(OPENINGS)]
        first, cpu, scrubber = zip(*runs, strict=True)
        yield from _summary(f"Opening to first screen, {name}", first)
        yield Figure("  CPU of server, Neo4j and browser, median (s)", statistics.median(cpu))
        yield Figure("  to the scrubber, median (s)", statistics.median(scrubber))
    seconds = []
    for query in QUERIES:
        open_page(changed=False)
        seconds.append(page.evaluate(SEARCH, query))
        _wait_for_facets(page)
    yield from _summary("Search to first screen", seconds)


def _cpu_seconds(processes: Sequence[psutil.Process]) -> float:
    return sum(sum(one.cpu_times()[:2]) for one in set(processes) if one.is_running())


def _wait_for_facets(page: Page) -> None:
    page.wait_for_selector("#facets [aria-label=Concepts]:not(:has(small:empty))")


def _summary(title: str, seconds: Sequence[float]) -> Iterator[Figure]:
    yield Figure(f"{title}, median (s)", statistics.median(seconds), most=TARGET_SECONDS)
    yield Figure(f"{title}, slowest (s)", max(seconds))


def _memory(browser: Browser, page: Page, url: str) -> Iterator[Figure]:
    """Yield the memory at the end of a scroll in which every screen loads, and its growth."""
    tab, system = page.context.new_cdp_session(page), browser.new_browser_cdp_session()

    def after(place: int) -> dict[str, float]:
        page.evaluate(SCROLL, place)
        tab.send("HeapProfiler.collectGarbage")
        processes = system.send("SystemInfo.getProcessInfo")["processInfo"]
        tabs = [psutil.Process(one["id"]) for one in processes if one["type"] == "renderer"]
        return {
            "the page's heap (MB)": tab.send("Runtime.getHeapUsage")["usedSize"] / 1e6,
            "the page's nodes": tab.send("Memory.getDOMCounters")["nodes"],
            "the tab's process (MB)": max(one.memory_info().rss for one in tabs) / 1e6,
            "the server's process (MB)": psutil.Process().memory_info().rss / 1e6,
        }

    page.goto(url)
    _wait_for_facets(page)
    early, late = after(SCROLLED // 5), after(SCROLLED)
    for name, amount in late.items():
        yield Figure(f"After scrolling {SCROLLED:,} photos: {name}", amount)
        yield Figure("  against a fifth of the way", amount / early[name], most=MOST_GROWTH)


if __name__ == "__main__":
    main(run, __doc__)
