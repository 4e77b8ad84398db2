import re

import pytest

from config.content_security import page_policy
from tests.support.browser import PHONE


@pytest.mark.parametrize(
    ("basemap", "source"),
    [
        ("https://tile.example.org/{z}/{x}/{y}.png?key=1", "https://tile.example.org"),
        ("https://{s}.tile.example.org:8443/{z}/{x}/{y}.png", "https://*.tile.example.org:8443"),
    ],
)
def test_the_policy_lets_the_basemap_in(basemap, source):
    assert page_policy(basemap)["img-src"] == ["'self'", "blob:", "data:", source]


def test_pages_forbid_inline_script_and_style(client):
    policy = client.get("/terms/")["Content-Security-Policy"]
    assert policy.startswith("default-src 'self';")
    assert not re.search("unsafe|script-src|style-src", policy)


def test_a_chart_keeps_its_styles_and_runs_no_script(client):
    policy = client.get("/static/img/logo.svg")["Content-Security-Policy"]
    assert policy == "default-src 'none'; img-src data:; style-src 'unsafe-inline'"


def test_no_template_holds_inline_script_or_style(settings):
    inline = re.compile(r"<style|<script(?![^>]* src=)|<[^>{]* (style|on\w+|hx-on[^=]*)=")
    pages = (settings.BASE_DIR / "templates").rglob("*.html")
    assert not [page for page in pages if inline.search(page.read_text())]


def test_a_language_with_no_translation_gets_english_throughout(client):
    assert client.get("/terms/", headers={"Accept-Language": "de"})["Content-Language"] == "en-gb"


def test_the_api_docs_work_from_this_site_alone(open_page, live_server):
    page, requested = open_page(device=PHONE), []
    page.on("request", lambda request: requested.append(request.url))
    page.goto("/api/")
    page.get_by_role("link", name="people", exact=True).click()
    page.locator("[data-path='/api/people/']").first.wait_for()
    assert all(url.startswith((live_server.url, "data:")) for url in requested)
