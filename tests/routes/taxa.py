from io import BytesIO

from django.core.files.uploadedfile import SimpleUploadedFile
from PIL import Image

from occurrences.models.taxon import Checklist
from occurrences.taxa.photos import taxon_photo_add
from tests.support.routes import rules


def picture():
    content = BytesIO()
    Image.new("RGB", (600, 450), "green").save(content, "PNG")
    return SimpleUploadedFile("leaf.png", content.getvalue())


def routes(world):
    taxon = world.island.good.taxon
    photo = taxon_photo_add(taxon=taxon, file=picture(), credit="The herbarium")
    checklist = Checklist.objects.create(file_name="names.csv", size=0, rolls_up=True)
    return [
        *rules("manager", "api-checklist-list"),
        *rules("manager", "checklist_remove api-checklist-detail", pk=checklist.pk),
        *rules("visitor", "api-taxon-list taxon_search"),
        *rules("visitor", "api-taxon-detail", pk=taxon.pk),
        *rules("visitor", "taxon_photo taxon_thumbnail", pk=photo.pk),
        *rules("manager", "taxa taxon_add group_add load_checklist load_sensitive"),
        *rules("manager", "taxon_edit taxon_merge group_edit taxon_photo_add", pk=taxon.pk),
        *rules("manager", "taxon_photo_remove", pk=photo.pk),
        *rules("manager", "api-taxon-groups api-taxon-lists"),
        *rules("manager", "api-taxon-suggestions api-taxon-merge", pk=taxon.pk),
        *rules("manager", "api-taxon-members api-taxon-photos", pk=taxon.pk),
        *rules("manager", "api-taxon-photo", pk=taxon.pk, photo=photo.pk),
    ]
