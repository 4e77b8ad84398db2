import io
from datetime import date
from pathlib import Path

import pytest
from PIL import ExifTags, Image

from fieldfare import photos
from fieldfare.errors import InputError
from fieldfare.photos import prepare_photo
from tests.support.photos import PLACE, camera_exif, photo_file

# photo_file with camera_exif(6), encoded by libheif. The installed library only decodes.
HEIC = Path(__file__).with_name("sideways.heic")


def crashing_heic():
    """Two changed bytes make pi-heif end its process with a segmentation fault."""
    content = bytearray(HEIC.read_bytes())
    content[176], content[505] = 0o354, 0o155
    return bytes(content)


def opened(content):
    return Image.open(io.BytesIO(content))


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP", "HEIC"])
def test_a_sideways_photo_is_turned_upright_and_loses_its_metadata(kind):
    telltales = {"exif": camera_exif(6), "comment": "Telltale", "xmp": b"<x>Telltale</x>"}
    photo = prepare_photo(HEIC.read_bytes() if kind == "HEIC" else photo_file(kind, **telltales))
    assert (photo.longitude, photo.latitude) == pytest.approx(PLACE)
    assert photo.day == date(2026, 3, 29)
    for content in (photo.image, photo.thumbnail):
        picture = opened(content)
        assert (picture.format, picture.size) == ("JPEG", (32, 64))
        assert picture.getpixel((16, 8)) == pytest.approx((255, 0, 0), abs=25)
        assert b"Telltale" not in content
        assert not picture.getexif()


def test_a_large_photo_is_shrunk():
    photo = prepare_photo(photo_file(size=(4200, 2100)))
    assert opened(photo.image).size == (photo.width, photo.height) == (2048, 1024)
    assert opened(photo.thumbnail).size == (400, 200)


@pytest.mark.parametrize(
    ("mode", "value", "grey"), [("RGBA", 0, 255), ("I;16", 32896, 128), ("L", 60, 60)]
)
def test_other_kinds_of_pixel_look_as_they_did(mode, value, grey):
    file = io.BytesIO()
    Image.new(mode, (8, 8), value).save(file, "PNG")
    pixel = opened(prepare_photo(file.getvalue()).image).getpixel((4, 4))
    assert pixel == pytest.approx((grey,) * 3, abs=2)


def test_a_camera_with_no_fix_and_no_clock_gives_no_place_or_date():
    exif = Image.Exif()
    exif[ExifTags.IFD.GPSInfo] = {1: "N", 2: (0.0, 0.0, 0.0), 3: "E", 4: (0.0, 0.0, 0.0)}
    exif[ExifTags.IFD.Exif] = {ExifTags.Base.DateTimeOriginal: "0000:00:00 00:00:00"}
    photo = prepare_photo(photo_file(exif=exif))
    assert (photo.longitude, photo.latitude, photo.day) == (None, None, None)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "not a readable"),
        (photo_file("GIF").read(), "not a readable"),
        (photo_file(size=(640, 320)).read()[:1500], "damaged"),
        (HEIC.read_bytes()[:-40], "damaged"),
        (crashing_heic(), "damaged"),
    ],
    ids=["empty", "GIF", "cut JPEG", "cut HEIC", "crashing HEIC"],
)
def test_a_file_that_is_no_photo_is_refused_by_name(content, message):
    with pytest.raises(InputError, match=f"leaf is {message}"):
        prepare_photo(content, "leaf")


@pytest.mark.parametrize(
    ("limit", "message"), [("MOST_BYTES", "MB"), ("MOST_PIXELS", "megapixels")]
)
def test_a_photo_past_a_limit_is_refused(monkeypatch, limit, message):
    monkeypatch.setattr(photos, limit, 100)
    for source in (photo_file(), HEIC.read_bytes()):
        with pytest.raises(InputError, match=message):
            prepare_photo(source)
