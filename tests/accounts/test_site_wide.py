import re

import pytest

from config.content_security import policy
from tests.support.browser import PHONE


@pytest.mark.parametrize(
    ("basemap", "source"),
    [
        ("https://tile.example.org/{z}/{x}/{y}.png?key=1", "https://tile.example.org"),
        ("https://{s}.tile.example.org:8443/{z}/{x}/{y}.png", "https://*.tile.example.org:8443"),
    ],
)
def test_the_policy_lets_the_basemap_in(settings, basemap, source):
    settings.BASEMAP_URL = basemap
    assert f"img-src 'self' blob: data: {source};" in policy()


def test_pages_forbid_inline_script(client):
    reply = client.get("/terms/")
    assert "script-src 'self';" in reply["Content-Security-Policy"]


def test_a_language_with_no_translation_gets_english_throughout(client):
    assert client.get("/terms/", headers={"Accept-Language": "de"})["Content-Language"] == "en-gb"


def test_every_environment_variable_is_documented_once(settings):
    source = "".join(path.read_text() for path in (settings.BASE_DIR / "config").glob("*.py"))
    read = set(re.findall(r"""(?:env\.\w+|environ\.get)\(\s*["'](\w+)""", source))
    table = (settings.BASE_DIR / "docs/configuration.md").read_text()
    assert sorted(re.findall(r"^\| `([A-Z_]+)` \|", table, re.MULTILINE)) == sorted(read)


def test_the_api_docs_work_from_this_site_alone(open_page, live_server):
    page, requested = open_page(device=PHONE), []
    page.on("request", lambda request: requested.append(request.url))
    page.goto("/api/")
    page.get_by_role("link", name="people", exact=True).click()
    page.locator("[data-path='/api/people/']").first.wait_for()
    assert all(url.startswith((live_server.url, "data:")) for url in requested)
