"""The site's own logo, as the square icons that pages and phones ask for."""

from functools import cache
from io import BytesIO

from django.conf import settings
from django.templatetags.static import static
from django.urls import reverse

from fieldfare.errors import InputError

ICON_SIDES = (192, 512)


def icon_url(side: int) -> str:
    return reverse("icon", args=[side]) if settings.SITE_LOGO else static(f"img/icon-{side}.png")


def logo_url() -> str:
    return icon_url(ICON_SIDES[0]) if settings.SITE_LOGO else static("img/logo.svg")


@cache
def icon_png(path: str, side: int) -> bytes:
    """Centre the logo on white, so that a dark one shows on the dark header too."""
    from PIL import Image, ImageOps

    try:
        with Image.open(path, formats=["PNG", "JPEG", "WEBP"]) as image:
            logo = ImageOps.contain(image.convert("RGBA"), (side * 7 // 8,) * 2)
    except (OSError, ValueError, Image.DecompressionBombError) as error:
        raise InputError(
            f"FIELDFARE_SITE_LOGO must name a PNG, JPEG or WebP picture: {error}"
        ) from error
    icon, content = Image.new("RGB", (side, side), "white"), BytesIO()
    icon.paste(logo, ((side - logo.width) // 2, (side - logo.height) // 2), logo)
    icon.save(content, "PNG")
    return content.getvalue()


def logo_check() -> None:
    if settings.SITE_LOGO:
        icon_png(settings.SITE_LOGO, ICON_SIDES[0])
