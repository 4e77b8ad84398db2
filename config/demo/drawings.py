"""Pictures of the simulated species, which nobody could take for photographs."""

import math
from io import BytesIO
from random import Random

from django.core.files.uploadedfile import SimpleUploadedFile
from PIL import Image, ImageDraw, ImageFont

from occurrences.models import Taxon

WIDTH, HEIGHT = 1200, 900
SKY, GROUND, LEAF, INK = "#cfe0dc", "#8fa371", "#3f6b45", "#1f2a25"
PETALS = {
    "pale blue": "#9dbcf0",
    "lime": "#bcd94f",
    "orange": "#ec8a33",
    "purple": "#9a68bd",
    "yellow": "#f5dc55",
    "": "#fffdf5",
}


def drawing_of(taxon: Taxon, seed: int = 0) -> SimpleUploadedFile:
    """Draw a few flowers, in the colour that the taxon's notes give them."""
    colour = next(shade for words, shade in PETALS.items() if words in taxon.notes)
    random = Random(f"{taxon.name} {seed}")
    picture = Image.new("RGB", (WIDTH, HEIGHT), SKY)
    pen = ImageDraw.Draw(picture)
    pen.ellipse((-WIDTH / 2, HEIGHT * 0.68, WIDTH * 1.5, HEIGHT * 1.6), GROUND)
    petals = Random(taxon.name).randint(4, 8)
    for root in range(240, WIDTH - 100, 240):
        x, y = root + random.randint(-70, 70), random.randint(170, 480)
        pen.line((root, 790, x, y), LEAF, 12)
        for side in (-1, 1):
            tip = root + side * random.randint(80, 120), random.randint(600, 680)
            pen.polygon([(root, 790), (root + side * 25, 690), tip, (root + side * 70, 760)], LEAF)
        for petal in range(petals):
            angle = math.tau * petal / petals + x
            centre = x + 55 * math.cos(angle), y + 55 * math.sin(angle)
            pen.circle(centre, 20 + 100 / petals, colour, INK, 3)
        pen.circle((x, y), 26, "#e9b45c", INK, 3)
    pen.text((WIDTH / 2, 850), "Simulated", INK, ImageFont.load_default(54), "mm")
    content = BytesIO()
    picture.reduce(2).save(content, "JPEG", quality=90)
    return SimpleUploadedFile("drawing.jpg", content.getvalue())
