"""A person at the web page, who works it by mouse or by keyboard alone."""

import os
import warnings
from pathlib import Path

from playwright.sync_api import expect
from repository import ROOT

AXE = ROOT / "node_modules/axe-core/axe.min.js"
MOST_TABS = 150

_FINDINGS = """async () => {
  const { violations } = await axe.run({ resultTypes: ["violations"] });
  return violations
    .filter(({ impact }) => impact === "serious" || impact === "critical")
    .map(({ id, nodes }) => `${id}: ${nodes[0].html} ${nodes[0].failureSummary}`);
}"""
_TOO_WIDE = """() => [document.documentElement, ...document.querySelectorAll("dialog, #viewer")]
  .filter((one) => one.scrollWidth > one.clientWidth + 1).map((one) => one.id || one.tagName)"""
_WAY_TO = """(element) => {
  const focused = document.activeElement;
  if (element === focused) return null;
  const isBefore = focused.compareDocumentPosition(element) & Node.DOCUMENT_POSITION_PRECEDING;
  return isBefore ? "Shift+Tab" : "Tab";
}"""


class User:
    """`errors` collects all that the console says."""

    def __init__(self, page, url, by_keys, label):
        self.page, self.url, self.by_keys, self.label = page, url, by_keys, label
        self.errors = []
        page.on("console", lambda message: self.errors.append(message.text))
        page.on("pageerror", lambda error: self.errors.append(str(error)))

    def visit(self, query=""):
        self.page.goto(self.url + query)
        return self.page

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def reach(self, control):
        """Gives a control the focus."""
        if not self.by_keys:
            return control.click()
        expect(control).to_be_visible()
        for _ in range(MOST_TABS):
            if not (key := control.evaluate(_WAY_TO)):
                return None
            self.press(key)
        raise AssertionError(f"Tab does not reach {control}")

    def use(self, control):
        self.reach(control)
        if self.by_keys:
            self.press("Enter")

    def button(self, name, within="body"):
        self.use(self.page.locator(within).get_by_role("button", name=name, exact=True))

    def link(self, name, within="body"):
        self.use(self.page.locator(within).get_by_role("link", name=name))

    def type(self, box, text):
        self.reach(box)
        self.press("Control+a", "Delete")
        self.page.keyboard.insert_text(text)

    def search(self, query):
        self.type(self.page.locator("#query"), query)
        self.press("Enter")

    def choose(self, option):
        """Takes one of the suggestions under the box that has the focus."""
        expect(option).to_be_visible()
        if not self.by_keys:
            return option.click()
        while option.get_attribute("aria-selected") != "true":
            self.press("ArrowDown")
        return self.press("Enter")

    def unfold_facets(self):
        if (summary := self.page.locator("#facets:not([open]) summary")).count():
            self.use(summary)

    def tile(self, name):
        return self.page.locator(f'.tile[data-name="{name}"]')

    def _point_at(self, name):
        self.reach(self.page.locator("#grid"))
        wanted = int(self.tile(name).get_attribute("aria-posinset"))
        at = int(self.page.locator(".tile.cursor").get_attribute("aria-posinset"))
        self.press(*["ArrowRight" if wanted > at else "ArrowLeft"] * abs(wanted - at))

    def open(self, name):
        if self.by_keys:
            self._point_at(name)
            self.press("Enter")
        else:
            self.tile(name).click()
        expect(self.page.locator("#photo-name")).to_have_text(name)

    def select(self, name):
        if self.by_keys:
            self._point_at(name)
            self.press("Space")
        else:
            self.tile(name).locator(".check").click()

    def sees(self, *names):
        """Waits until the grid holds just these photos, in this order."""
        expect(self.page.locator(".tile")).to_have_count(len(names))
        for place, name in enumerate(names, 1):
            expect(self.tile(name)).to_have_attribute("aria-posinset", str(place))

    def is_told(self, text):
        expect(self.page.locator("#toast")).to_contain_text(text)

    def inspect(self, screen):
        """Checks that the screen fits its width, and that axe finds nothing serious in it."""
        expect(self.page.locator("body.busy")).to_have_count(0)
        if folder := os.environ.get("SCREENSHOTS"):
            self.page.wait_for_timeout(500)
            self.page.screenshot(path=Path(folder) / f"{self.label}-{screen}.png")
        assert not (too_wide := self.page.evaluate(_TOO_WIDE)), too_wide
        if not AXE.exists():
            warnings.warn("Accessibility is not checked until `npm install` has run.", stacklevel=1)
            return
        if not self.page.evaluate("'axe' in window"):
            self.page.evaluate(f"() => {{ {AXE.read_text()} }}")
        assert not (findings := self.page.evaluate(_FINDINGS)), findings
