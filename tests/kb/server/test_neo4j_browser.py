import shutil
from urllib.parse import urlsplit

import psutil
import pytest
import requests

from petrilens.admin.browser import browser_url
from petrilens.kb.knowledge import Knowledge
from petrilens.kb.store.knowledge.differences import apply
from petrilens.kb.store.meta import create
from petrilens.loader.ontology.builtin import builtin_knowledge

FLAGS = ["--disable-gpu", "--disable-quic", "--disable-background-networking"]


@pytest.fixture
def url(graph, tmp_path):
    before = set(psutil.Process().children())
    address = browser_url(graph, tmp_path)
    hosts = set(psutil.Process().children()) - before
    yield address
    for host in hosts:
        host.terminate()


def test_only_the_first_holder_of_the_ticket_gets_the_password(graph, url, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    base, ticket = url.split("#")

    def sign_in(key, **headers):
        return requests.post(f"{base}login", data=key, headers=headers, timeout=30)

    assert graph.login.password not in url + requests.get(base, timeout=30).text
    assert sign_in("").status_code == 403
    assert sign_in(ticket, Origin="http://elsewhere.example").status_code == 403
    assert sign_in(ticket, Host="elsewhere.example").status_code == 403
    assert graph.login.password in (answer := sign_in(ticket)).text
    assert sign_in(ticket).status_code == 403
    assert sign_in(answer.json()["key"]).ok


@pytest.mark.browser
def test_browser_signs_in_and_draws_the_safari(graph, url, tmp_path):
    playwright = pytest.importorskip("playwright.sync_api")
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("there is no chromium on the PATH")
    create(graph)
    graph.transact(lambda tx: apply(tx, Knowledge(), builtin_knowledge()))
    reached = set()

    def note(request):
        if request.failure != "csp":
            reached.add(urlsplit(request.url).hostname)

    with playwright.sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=chromium, args=FLAGS)
        page = browser.new_page(viewport={"width": 1400, "height": 900})
        page.set_default_timeout(120_000)
        page.on("requestfinished", note)
        page.on("requestfailed", note)
        page.goto(url)
        for caption in ("safari", "zebra"):
            page.locator("svg g.node", has_text=caption).first.wait_for()
        page.get_by_test_id("navigationFavorites").click()
        page.get_by_text("The best safari photos").wait_for()
        page.screenshot(path=tmp_path / "browser.png")
        stored = page.evaluate("JSON.stringify([{...localStorage}, {...sessionStorage}])")
        browser.close()
    assert graph.login.password not in stored
    assert reached - {None} == {"127.0.0.1"}
