"""HEIC to PNG. A damaged file can crash the decoder, so it runs in a process of its own.

As a script, it takes the most pixels and the longest side, and turns standard input into output.
"""

import io
import subprocess
import sys

from PIL import Image

TOO_MANY_PIXELS = 3
MOST_SECONDS = 60


def heic_to_png(content: bytes, *, most_pixels: int, longest_side: int) -> bytes:
    """Return the picture upright and shrunk, with its EXIF. Fails with Pillow's own errors."""
    command = [sys.executable, "-P", __file__, str(most_pixels), str(longest_side)]
    try:
        decoder = subprocess.run(command, input=content, capture_output=True, timeout=MOST_SECONDS)
    except subprocess.TimeoutExpired as error:
        raise OSError(str(error)) from error
    if decoder.returncode == TOO_MANY_PIXELS:
        raise Image.DecompressionBombError
    if decoder.returncode:
        raise OSError(decoder.stderr.decode(errors="replace"))
    return decoder.stdout


def _decode(most_pixels: int, longest_side: int) -> None:
    import pi_heif

    pi_heif.register_heif_opener()
    Image.MAX_IMAGE_PIXELS = None
    with Image.open(io.BytesIO(sys.stdin.buffer.read()), formats=["HEIF"]) as picture:
        if picture.width * picture.height > most_pixels:
            sys.exit(TOO_MANY_PIXELS)
        picture.thumbnail((longest_side, longest_side))
        picture.save(sys.stdout.buffer, "PNG", compress_level=0, exif=picture.info.get("exif"))


if __name__ == "__main__":
    _decode(*map(int, sys.argv[1:]))
