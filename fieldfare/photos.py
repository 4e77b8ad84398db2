"""Photos as they may be published: upright, small, and with nothing in them but the picture."""

import io
import re
import struct
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime
from typing import IO, Any

from PIL import ExifTags, Image, ImageCms, ImageOps, UnidentifiedImageError

from fieldfare.errors import InputError
from fieldfare.heic import heic_to_png

MOST_BYTES = 50_000_000
MOST_PIXELS = 110_000_000
LONGEST_SIDE = 2048
THUMBNAIL_SIDE = 400
FORMATS = ("JPEG", "PNG", "WEBP")
HEIC_STARTS = re.compile(rb"....ftyp(he|mif|msf)", re.DOTALL)
# Pillow's decoders share no error class.
DAMAGE = (OSError, ValueError, SyntaxError, EOFError, RuntimeError, struct.error)

# Pillow would warn of sizes that MOST_PIXELS allows.
Image.MAX_IMAGE_PIXELS = MOST_PIXELS


@dataclass(frozen=True)
class PreparedPhoto:
    """Two JPEG files without metadata, and what the original said of its place and date."""

    image: bytes
    thumbnail: bytes
    width: int
    height: int
    longitude: float | None
    latitude: float | None
    day: date | None


def prepare_photo(source: bytes | IO[bytes], name: str = "The photo") -> PreparedPhoto:
    """Read a JPEG, PNG, WebP or HEIC file. An error names it as `name`."""
    content = source if isinstance(source, bytes) else source.read(MOST_BYTES + 1)
    if len(content) > MOST_BYTES:
        raise InputError(f"{name} is larger than {MOST_BYTES // 10**6} MB.")
    too_many_pixels = InputError(f"{name} has more than {MOST_PIXELS // 10**6} megapixels.")
    try:
        if HEIC_STARTS.match(content):
            content = heic_to_png(content, most_pixels=MOST_PIXELS, longest_side=LONGEST_SIDE)
        with Image.open(io.BytesIO(content), formats=FORMATS) as original:
            if original.width * original.height > MOST_PIXELS:
                raise too_many_pixels
            exif = original.getexif()
            (longitude, latitude), day = _place(exif), _day(exif)
            picture = _picture(original, exif.get(ExifTags.Base.Orientation))
    except Image.DecompressionBombError:
        raise too_many_pixels from None
    except UnidentifiedImageError:
        raise InputError(f"{name} is not a readable JPEG, PNG, WebP or HEIC photo.") from None
    except DAMAGE as error:
        raise InputError(f"{name} is damaged or incomplete.") from error
    image, size = _jpeg(picture), picture.size
    picture.thumbnail((THUMBNAIL_SIDE, THUMBNAIL_SIDE))
    return PreparedPhoto(image, _jpeg(picture), *size, longitude, latitude, day)


def _picture(original: Image.Image, orientation: int | None) -> Image.Image:
    """Return the pixels alone: shrunk, upright, in sRGB, and on white where they were clear."""
    shrink = min(1, LONGEST_SIDE / max(original.size))
    original.draft(
        None, (max(1, int(original.width * shrink)), max(1, int(original.height * shrink)))
    )
    if original.mode == "I;16":
        original = original.point(lambda value: value / 257)
    mode = "RGBA" if original.has_transparency_data else "RGB"
    picture = original if original.mode == mode else original.convert(mode)
    picture.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
    bare = Image.new("RGB", picture.size, "white")
    bare.paste(picture, mask=picture if mode == "RGBA" else None)
    # Turning the original would rewrite all of its EXIF, which fails on a malformed tag.
    bare.getexif()[ExifTags.Base.Orientation] = orientation
    ImageOps.exif_transpose(bare, in_place=True)
    if profile := original.info.get("icc_profile"):
        with suppress(ImageCms.PyCMSError):
            srgb = ImageCms.createProfile("sRGB")
            ImageCms.profileToProfile(bare, io.BytesIO(profile), srgb, inPlace=True)
    return bare


def _jpeg(picture: Image.Image) -> bytes:
    content = io.BytesIO()
    picture.save(content, "JPEG", quality=85, optimize=True)
    return content.getvalue()


def _place(exif: Image.Exif) -> tuple[float, float] | tuple[None, None]:
    gps, tags = exif.get_ifd(ExifTags.IFD.GPSInfo), ExifTags.GPS
    with suppress(KeyError, TypeError, ValueError, ZeroDivisionError):
        longitude = _degrees(gps[tags.GPSLongitude], gps[tags.GPSLongitudeRef])
        latitude = _degrees(gps[tags.GPSLatitude], gps[tags.GPSLatitudeRef])
        # A camera with no fix writes zeros.
        if abs(longitude) <= 180 and abs(latitude) <= 90 and (longitude or latitude):
            return longitude, latitude
    return None, None


def _degrees(parts: Any, hemisphere: str) -> float:
    degrees, minutes, seconds = map(float, parts)
    return (degrees + minutes / 60 + seconds / 3600) * (-1 if hemisphere in ("S", "W") else 1)


def _day(exif: Image.Exif) -> date | None:
    taken = exif.get_ifd(ExifTags.IFD.Exif).get(ExifTags.Base.DateTimeOriginal)
    with suppress(ValueError):
        return datetime.strptime(str(taken)[:10], "%Y:%m:%d").date()
    return None
