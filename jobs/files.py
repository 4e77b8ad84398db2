"""Files in Django's storage, as the paths that GDAL and the readers need."""

import uuid
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from django.core.files import File
from django.core.files.storage import default_storage


def local_path(name: str) -> Path:
    return Path(default_storage.path(name))


def new_folder(kind: str) -> str:
    return f"{kind}/{uuid.uuid4().hex}"


@contextmanager
def storing(paths: Iterable[Path], folder: str) -> Iterator[list[str]]:
    """Store files in `folder`, and take them out again if the block fails."""
    names = []
    try:
        for path in paths:
            with path.open("rb") as content:
                names.append(default_storage.save(f"{folder}/{path.name}", File(content)))
        yield names
    except BaseException:
        discard(names)
        raise


def discard(names: Iterable[str]) -> None:
    """Delete files, and then the folders that held only them."""
    names = list(names)
    for name in names:
        default_storage.delete(name)
    for folder in {name.rpartition("/")[0] for name in names}:
        if default_storage.exists(folder) and not any(default_storage.listdir(folder)):
            default_storage.delete(folder)
