"""Photos of reports: who sees them, and how they are added, removed and hidden."""

import hashlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import IO

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import transaction
from django.db.models import Exists, OuterRef, Prefetch, Q, QuerySet
from django.utils.translation import gettext as _

from accounts.access import Viewer, has_role, require_role
from accounts.models import Role, User
from fieldfare.errors import InputError
from jobs.files import discard, new_folder
from occurrences.models import Observation, Photo
from occurrences.visibility import observations_for

MOST_PHOTOS = 10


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


def photos_add(observation: Observation, files: Sequence[IO[bytes]]) -> list[Photo]:
    """Store all of the files or none. A photo that the report already has is passed over."""
    if not files:
        return []
    from fieldfare.photos import prepare_photo

    held = list(observation.photos.values_list("digest", flat=True))
    if len(held) + len(files) > MOST_PHOTOS:
        raise InputError(_("A report can have up to %(most)s photos.") % {"most": MOST_PHOTOS})
    photos: list[Photo] = []
    with discarding_on_failure(photos):
        for file in files:
            content = prepare_photo(file, getattr(file, "name", _("The photo")))
            digest = hashlib.sha256(content.image).hexdigest()
            if digest in held:
                continue
            held.append(digest)
            photo = Photo(observation=observation, folder=new_folder("photos"), digest=digest)
            photo.width, photo.height = content.width, content.height
            photos.append(photo)
            default_storage.save(photo.image_name, ContentFile(content.image))
            default_storage.save(photo.thumbnail_name, ContentFile(content.thumbnail))
        return Photo.objects.bulk_create(photos)


@contextmanager
def discarding_on_failure(photos: list[Photo]) -> Iterator[None]:
    """Delete the files of new photos if the block fails, as the transaction does their rows."""
    try:
        yield
    except BaseException:
        discard(_file_names(photos))
        raise


def photos_remove(photos: QuerySet[Photo]) -> int:
    transaction.on_commit(partial(discard, _file_names(photos)))
    return photos.delete()[0]


def _file_names(photos: Iterable[Photo]) -> list[str]:
    return [name for photo in photos for name in (photo.image_name, photo.thumbnail_name)]


def photo_hide(*, photo: Photo, manager: User, hidden: bool) -> None:
    require_role(manager, Role.MANAGER)
    photo.hidden = hidden
    photo.save(update_fields=["hidden"])
