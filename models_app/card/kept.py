"""A version's model, whose diagnostics are kept in the site's storage."""

from io import BytesIO

from fieldfare.diagnostics.stored import StoredModel
from jobs.files import file_put, local_folder, storage

# Raise the number when a figure or a picture changes, so that the kept ones are made again.
_KEPT_FOLDER = "diagnostics-1"


class KeptModel(StoredModel):
    def __init__(self, folder: str, *, rasters: bool) -> None:
        super().__init__(local_folder(folder, rasters=rasters))
        self._kept = f"{folder}/{_KEPT_FOLDER}"

    def saved(self, name: str) -> bytes | None:
        try:
            with storage.open(f"{self._kept}/{name}") as file:
                return file.read()
        except FileNotFoundError:
            return None

    def save(self, name: str, content: bytes) -> None:
        file_put(f"{self._kept}/{name}", BytesIO(content))
