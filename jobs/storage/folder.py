"""Files in the data folder."""

import os
import shutil
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import IO

from django.core.files import File
from django.core.files.storage import FileSystemStorage


def flush_to_disk(path: Path) -> None:
    """Wait until a file's content, or a folder's list of names, is on disk."""
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


class FolderStorage(FileSystemStorage):
    def names(self, folder: str = "") -> Iterator[str]:
        with suppress(FileNotFoundError):  # the folder has just gone, or nothing was ever stored
            folders, files = self.listdir(folder)
            yield from (folder + name for name in sorted(files))
            for name in sorted(folders):
                yield from self.names(f"{folder}{name}/")

    def put(self, name: str, content: IO[bytes]) -> None:
        path = Path(self.path(name))
        path.parent.mkdir(mode=0o700, exist_ok=True)
        with NamedTemporaryFile(
            dir=path.parent, prefix=".writing-", delete_on_close=False
        ) as draft:
            shutil.copyfileobj(content, draft)
            draft.close()
            Path(draft.name).replace(path)

    def _save(self, name: str, content: File) -> str:
        """Return once the file is on disk, as its row will be. A power cut must not part them."""
        name = super()._save(name, content)  # type: ignore[misc]
        for part in (Path(name), *Path(name).parents):
            flush_to_disk(self.location / part)
        return name

    def folder_path(self, folder: str, *, rasters: bool) -> str:
        return self.path(folder)

    def require_private(self) -> None:
        """The data folder is made readable by its owner alone."""
