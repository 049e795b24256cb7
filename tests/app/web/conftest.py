"""A server on the library, and a user of its page. Any console error fails a test."""

import os
import shutil

import httpx
import pytest
from page_user import User
from playwright.sync_api import expect, sync_playwright

from petrilens.web.server import Server

FLAGS = ["--disable-gpu", "--disable-quic", "--disable-background-networking"]
PATIENCE = 60_000
WAYS = ["1440-mouse-light", "390-keys-dark"]
if os.environ.get("ALL_WAYS"):
    WAYS += ["1440-keys-dark", "390-mouse-light"]


@pytest.fixture
def server(small):
    with Server(small) as server:
        yield server


@pytest.fixture
def client(server):
    with httpx.Client(base_url=server.url, trust_env=False, timeout=120) as client:
        yield client


@pytest.fixture(scope="module")
def chromium():
    program = next(filter(None, map(shutil.which, ("chromium", "chromium-browser"))), None)
    if not program:
        pytest.skip("Chromium is not on PATH")
    expect.set_options(timeout=PATIENCE)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=FLAGS)


@pytest.fixture(params=WAYS)
def user(request, chromium, server):
    width, hand, scheme = request.param.split("-")
    with chromium.new_context(
        viewport={"width": int(width), "height": 860},
        color_scheme=scheme,
        permissions=["clipboard-read", "clipboard-write"],
    ) as context:
        context.set_default_timeout(PATIENCE)
        user = User(context.new_page(), server.url, hand == "keys", request.param)
        yield user
        assert user.errors == []
