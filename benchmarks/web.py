"""The time from a search in the web page to its first screen of thumbnails, in Chromium."""

import shutil
import statistics
from collections.abc import Iterator
from pathlib import Path

from figures import Figure, main, scratch_library
from playwright.sync_api import Page, sync_playwright

from petrilens import Library
from petrilens.admin.removal import THUMBNAILS
from petrilens.web.server import Server

TARGET_SECONDS = 0.5
QUERIES = (
    "animal", "sky", "water", "grass", "outdoor", "bird or horse", "animal and grass",
    "tree without people", "sky above vegetation", "not indoor",
)  # fmt: skip
FLAGS = ["--disable-gpu", "--disable-quic", "--disable-background-networking"]

SEARCH = """async (query) => {
  const frame = () => new Promise(requestAnimationFrame);
  const grid = document.querySelector("#grid");
  const before = grid.firstChild;
  document.querySelector("#query").value = query;
  const start = performance.now();
  document.querySelector("#search").requestSubmit();
  while (document.body.classList.contains("busy") || before?.isConnected) await frame();
  const images = [...grid.querySelectorAll("img")]
    .filter((image) => image.getBoundingClientRect().top < innerHeight);
  await Promise.all(images.map((image) => image.decode()));
  await frame();
  return [(performance.now() - start) / 1000, images.length];
}"""


def run(data: Path) -> Iterator[Figure]:
    with scratch_library() as library:
        library.annotate(data / "corel5k")
        yield from measure(library)


def measure(library: Library) -> Iterator[Figure]:
    """Yield the times to the first screen, with thumbnails made anew and cached.

    It empties the library's thumbnails. Each search starts on a page that was just opened.
    """
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if not program:
        raise SystemExit("This benchmark needs Chromium on PATH.")
    yield Figure("Web page: photos in the library", library.status(check_files=False).photos)
    with Server(library) as server, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=FLAGS)
        page = browser.new_page(viewport={"width": 1920, "height": 1080})
        cold, cached = [], []
        for query in QUERIES:
            _open(page, server.url)
            shutil.rmtree(library.folder / THUMBNAILS)
            cold.append(page.evaluate(SEARCH, query))
            _open(page, server.url)
            cached.append(page.evaluate(SEARCH, query))
        browser.close()
    yield Figure(
        "Thumbnails on the first screen, median", statistics.median_low(n for _, n in cold)
    )
    for name, runs in {"thumbnails made now": cold, "thumbnails cached": cached}.items():
        seconds = [taken for taken, _ in runs]
        title = f"Search to first screen, {name}"
        yield Figure(f"{title}, median (s)", statistics.median(seconds), most=TARGET_SECONDS)
        yield Figure(f"{title}, slowest (s)", max(seconds), most=TARGET_SECONDS)


def _open(page: Page, url: str) -> None:
    """Load the page as a new document, which keeps no image of the one before."""
    page.goto(url)
    page.wait_for_selector("#related .chip")
    page.wait_for_load_state("networkidle")


if __name__ == "__main__":
    main(run, __doc__)
