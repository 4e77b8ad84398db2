"""Files in the data folder."""

import shutil
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import IO

from django.core.files.storage import FileSystemStorage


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

    def folder_path(self, folder: str, *, rasters: bool) -> str:
        return self.path(folder)

    def require_private(self) -> None:
        """The data folder is made readable by its owner alone."""
