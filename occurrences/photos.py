"""Photos of reports: who sees them, and how they are added, removed and hidden."""

import hashlib
from collections.abc import Iterable
from functools import partial
from typing import IO

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import transaction
from django.db.models import Exists, OuterRef, Prefetch, Q, QuerySet

from accounts.access import Viewer, has_role, require_role
from accounts.models import Role, User
from jobs.files import discard, new_folder
from occurrences.models import Observation, Photo
from occurrences.visibility import observations_for


def photos_for(viewer: Viewer) -> QuerySet[Photo]:
    """A view can give a site away, so a photo shows only to those who get its report's point.

    A hidden photo shows only to managers and to its observer.
    """
    reports = observations_for(viewer).filter(Q(exact=True), pk=OuterRef("observation"))
    photos = Photo.objects.filter(Exists(reports))
    if has_role(viewer, Role.MANAGER):
        return photos
    own = Q(observation__observer=viewer.pk) if viewer.is_authenticated else Q()
    return photos.filter(Q(hidden=False) | own)


def shown_photos(viewer: Viewer) -> Prefetch:
    """For `prefetch_related`: gives each report the list `shown_photos`."""
    return Prefetch("photos", photos_for(viewer), to_attr="shown_photos")


def photos_add(observation: Observation, files: Iterable[IO[bytes]]) -> list[Photo]:
    """Store all of the files or none. A photo that the report already has is passed over."""
    from fieldfare.photos import prepare_photo

    prepared = [prepare_photo(file, getattr(file, "name", "The photo")) for file in files]
    new = {hashlib.sha256(photo.image).hexdigest(): photo for photo in prepared}
    for digest in observation.photos.values_list("digest", flat=True):
        new.pop(digest, None)
    photos, names = [], []
    try:
        for digest, content in new.items():
            photo = Photo(observation=observation, folder=new_folder("photos"), digest=digest)
            photo.width, photo.height = content.width, content.height
            names.append(default_storage.save(photo.image_name, ContentFile(content.image)))
            names.append(default_storage.save(photo.thumbnail_name, ContentFile(content.thumbnail)))
            photos.append(photo)
        return Photo.objects.bulk_create(photos)
    except BaseException:
        discard(names)
        raise


def photos_remove(photos: QuerySet[Photo]) -> None:
    names = [name for photo in photos for name in (photo.image_name, photo.thumbnail_name)]
    photos.delete()
    transaction.on_commit(partial(discard, names))


def photo_hide(*, photo: Photo, manager: User, hidden: bool) -> None:
    require_role(manager, Role.MANAGER)
    photo.hidden = hidden
    photo.save(update_fields=["hidden"])
