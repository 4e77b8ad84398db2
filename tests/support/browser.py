"""The system's Chromium, driven against a live server."""

import os
import shutil

import pytest
from playwright.sync_api import sync_playwright

from tests.support.site import PASSWORD

PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True}
DESKTOP = {"viewport": {"width": 1280, "height": 860}}
NAMES = ("chromium", "chromium-browser", "google-chrome")


@pytest.fixture(scope="module")  # its event loop would otherwise run through later modules
def chromium():
    path = next(filter(None, map(shutil.which, NAMES)), None)
    if not path:
        stop = pytest.fail if os.environ.get("CI") else pytest.skip
        stop("Browser tests need Chromium on the PATH")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path)
        yield browser
        browser.close()


@pytest.fixture
def open_page(chromium, live_server):
    """Open a page as a person or a visitor. It fails if a script throws or breaks the policy."""
    contexts, script_errors = [], []

    def note_if_blocked(message):
        if "Content Security Policy" in message.text:
            script_errors.append(f"{message.location['url']}: {message.text}")

    def open_as(user=None, device=DESKTOP, **options):
        context = chromium.new_context(base_url=live_server.url, **device, **options)
        contexts.append(context)
        page = context.new_page()
        page.on("pageerror", lambda error: script_errors.append(error.stack))
        page.on("console", note_if_blocked)
        if user:
            page.goto("/accounts/login/")
            page.locator("[name=login]").fill(user.email)
            page.locator("[name=password]").fill(PASSWORD)
            page.get_by_role("button", name="Sign in").click()
            page.wait_for_url(lambda url: "/accounts/" not in url)
        return page

    yield open_as
    for context in contexts:
        context.close()
    assert not script_errors
