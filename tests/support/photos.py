"""Photos as a phone would make them."""

import io

from PIL import ExifTags, Image

PLACE = (-111.8925, 40.7625)


def camera_exif(orientation=1):
    """Say that a photo was taken at PLACE, just after midnight on 29 March 2026."""
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = orientation
    exif[ExifTags.Base.Make] = "Telltale"
    exif[ExifTags.IFD.Exif] = {ExifTags.Base.DateTimeOriginal: "2026:03:29 00:07:00"}
    exif[ExifTags.IFD.GPSInfo] = {1: "N", 2: (40.0, 45.0, 45.0), 3: "W", 4: (111.0, 53.0, 33.0)}
    return exif


def photo_file(kind="JPEG", size=(64, 32), colour="red", **options):
    """Return a file whose left half has the colour, and whose right half is blue."""
    picture = Image.new("RGB", size, "blue")
    picture.paste(colour, (0, 0, size[0] // 2, size[1]))
    file = io.BytesIO()
    picture.save(file, kind, **options)
    file.name = f"photo.{kind.lower()}"
    file.seek(0)
    return file
