"""Files in Django's storage, as the paths that GDAL and the readers need."""

import uuid
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import IO, cast

from django.apps import apps
from django.core.files import File
from django.core.files.storage import default_storage
from django.db import Error, InterfaceError, OperationalError, models, transaction

from jobs.locks import locked, try_shared_lock
from jobs.storage.folder import FolderStorage

DELETION_LOCK = "fieldfare.deletions"

storage = cast(FolderStorage, default_storage)  # or a BucketStorage, which has the same methods


def local_path(name: str) -> Path:
    """Return a file to read, until this request or job ends. It must be one that never changes."""
    return Path(storage.path(name))


def local_folder(folder: str, *, rasters: bool = True) -> Path:
    """As `local_path`, for a folder's own files. Without `rasters`, those may be missing."""
    return Path(storage.folder_path(folder, rasters=rasters))


def file_put(name: str, content: IO[bytes]) -> None:
    """Store a file beside others, or replace it. No reader gets half of it."""
    storage.put(name, content)


def new_folder(kind: str) -> str:
    return f"{kind}/{uuid.uuid4().hex}"


@contextmanager
def storing(paths: Iterable[Path], folder: str) -> Iterator[list[str]]:
    """Store files in `folder`, and take them out again if the block fails."""
    names = []
    try:
        for path in paths:
            with path.open("rb") as content:
                names.append(storage.save(f"{folder}/{path.name}", File(content)))
        yield names
    except BaseException as error:
        if not _may_have_committed(error):  # otherwise the nightly sweep decides
            delete_now(names)
        raise


def _may_have_committed(error: BaseException) -> bool:
    """A connection that broke, or Ctrl+C, leaves no answer, so a COMMIT may have gone through."""
    if isinstance(error, (KeyboardInterrupt, SystemExit)):
        return True
    is_outage = isinstance(error, (OperationalError, InterfaceError))
    return is_outage and getattr(error.__cause__, "sqlstate", None) is None


def stored_names() -> Iterator[str]:
    """Yield the name of every stored file, whichever app keeps it."""
    return storage.names()


def names_in_rows() -> set[str]:
    """Return what rows say is stored: any app's FileFields, and fields named file or folder."""
    return {
        name
        for model in apps.get_models()
        for field in model._meta.concrete_fields
        if isinstance(field, models.FileField)
        or (isinstance(field, models.TextField) and field.name in ("file", "folder"))
        for name in model._base_manager.values_list(field.name, flat=True)
        if name
    }


def deletions_held() -> AbstractContextManager[None]:
    """Make `discard`, in every process, leave its files to a worker until the block ends."""
    return locked(DELETION_LOCK)


def discard(names: Iterable[str]) -> None:
    """Delete files that a row has named. A backup that is under way gets them first."""
    from jobs.tasks import discard_later

    if not (names := list(names)):
        return
    try:
        with transaction.atomic():
            if try_shared_lock(DELETION_LOCK):
                delete_now(names)
            else:
                discard_later.configure(schedule_in={"minutes": 5}).defer(names=[*names])
    except Error:
        delete_now(names)  # the caller is clearing up after a transaction that has failed


def delete_now(names: Iterable[str]) -> None:
    """Delete files that no stored row names, and then the folders that held only them."""
    names = list(names)
    for name in names:
        storage.delete(name)
    for folder in sorted({name.rpartition("/")[0] for name in names} - {""}, reverse=True):
        if storage.exists(folder) and not any(storage.listdir(folder)):
            storage.delete(folder)
