from django.conf import settings

from config import settings as site_settings


def test_geodjango_uses_the_libraries_in_rasterios_wheel_not_the_systems():
    assert "rasterio" in settings.GDAL_LIBRARY_PATH
    assert "rasterio" in settings.GEOS_LIBRARY_PATH


def test_debug_is_off_and_the_key_is_this_sites_own():
    assert site_settings.DEBUG is False
    assert (settings.HOME / "secret_key").read_text() == settings.SECRET_KEY
