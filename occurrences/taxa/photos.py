from django.core.files.base import ContentFile
from django.core.files.uploadedfile import UploadedFile

from jobs.files import discard, new_folder
from occurrences.models.taxon import Taxon, TaxonPhoto


def taxon_photo_add(*, taxon: Taxon, file: UploadedFile, credit: str = "") -> TaxonPhoto:
    from fieldfare.photos import prepare_photo

    prepared, folder = prepare_photo(file.read(), str(file.name)), new_folder("taxa")
    return TaxonPhoto.objects.create(
        taxon=taxon,
        credit=credit,
        image=ContentFile(prepared.image, f"{folder}/photo.jpg"),
        thumbnail=ContentFile(prepared.thumbnail, f"{folder}/thumbnail.jpg"),
    )


def taxon_photo_remove(photo: TaxonPhoto) -> None:
    photo.delete()
    discard([str(photo.image), str(photo.thumbnail)])
