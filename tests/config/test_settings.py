import os
import re
import runpy
import subprocess
import sys

import pytest
from django.conf import settings
from django.core.mail import mailers

from config import settings as site_settings
from config.address import site_address
from config.mail import mailer
from config.storage import BUCKET_SETTING
from fieldfare.errors import InputError
from fieldfare.suitability.workers import SCHEDULER_SETTING


def test_geodjango_uses_the_libraries_in_rasterios_wheel_not_the_systems():
    assert "rasterio" in settings.GDAL_LIBRARY_PATH
    assert "rasterio" in settings.GEOS_LIBRARY_PATH


def test_debug_is_off_and_the_key_is_this_sites_own():
    assert site_settings.DEBUG is False
    assert (settings.HOME / "secret_key").read_text() == settings.SECRET_KEY


def test_each_variable_is_listed_once_and_none_is_listed_that_is_not_read():
    source = "".join(path.read_text() for path in (settings.BASE_DIR / "config").rglob("*.py"))
    read = set(re.findall(r'(?:\benv(?:\.\w+)?|environ\.get)\(\s*"([A-Z_0-9]+)"', source))
    read |= {BUCKET_SETTING, SCHEDULER_SETTING}
    manual = (settings.BASE_DIR / "docs" / "configuration.md").read_text()
    first_cells = " ".join(re.findall(r"(?m)^\| ([^|]+) \|", manual))
    assert sorted(re.findall(r"`([A-Z_0-9]+)`", first_cells)) == sorted(read)


def test_an_https_address_alone_passes_djangos_deployment_check(db):
    environment = os.environ | {
        "DJANGO_SETTINGS_MODULE": "config.settings",
        "DJANGO_ALLOW_ASYNC_UNSAFE": "",
        "FIELDFARE_URL": "https://species.example.org",
    }
    line = [sys.executable, "-m", "django", "check", "--deploy", "--fail-level=WARNING"]
    done = subprocess.run(
        line, env=environment, cwd=settings.BASE_DIR, capture_output=True, text=True, timeout=120
    )
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize(
    ("address", "is_secure"), [(" HTTPS://Species.example.org/", True), ("http://intranet", False)]
)
def test_the_address_decides_cookies_hsts_and_trust_in_a_proxy(monkeypatch, address, is_secure):
    monkeypatch.setenv("FIELDFARE_URL", address)
    chosen = runpy.run_path(site_settings.__file__)
    for name in (
        *("SESSION_COOKIE_SECURE", "CSRF_COOKIE_SECURE", "SECURE_HSTS_SECONDS"),
        *("SECURE_PROXY_SSL_HEADER", "ALLAUTH_TRUSTED_PROXY_COUNT"),
    ):
        assert bool(chosen[name]) is is_secure, name
    assert chosen["REST_FRAMEWORK"]["NUM_PROXIES"] == int(is_secure)


@pytest.mark.parametrize("address", ["species.example.org", "https://example.org/species", ""])
def test_an_address_that_cannot_work_is_refused(address):
    with pytest.raises(InputError, match="FIELDFARE_URL"):
        site_address(address)


def test_a_mail_servers_url_reaches_the_mailer(settings):
    settings.MAILERS = {"default": mailer("smtp+tls://me%40example.org:a%2Fb@localhost:587")}
    used = mailers.default
    assert (used.host, used.port, used.use_tls, used.timeout) == ("localhost", 587, True, 15)
    assert (used.username, used.password) == ("me@example.org", "a/b")
