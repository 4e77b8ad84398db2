"""Files in a private S3 bucket, which several machines share."""

import io
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from tempfile import SpooledTemporaryFile
from typing import IO, Any

from boto3.exceptions import Boto3Error
from botocore.config import Config
from botocore.exceptions import BotoCoreError, ClientError
from django.core.files import File
from storages.backends.s3 import S3Storage

from fieldfare.errors import FieldfareError
from jobs.storage.copies import Copies

_BYTES_IN_MEMORY = 8 * 2**20
_CLIENT = Config(
    connect_timeout=5,
    retries={"mode": "standard", "total_max_attempts": 3},
    s3={"addressing_style": "path"},
    defaults_mode="legacy",  # "auto" would ask the machine's metadata service for its region
    # Many S3-compatible servers refuse the newer checksums.
    request_checksum_calculation="when_required",
    response_checksum_validation="when_required",
)


class BucketStorage(S3Storage):
    """Its faults are OSErrors, as a disk's are, and `path` gives a local copy to read."""

    def __init__(self, *, copies: Path, copies_mb: int, **options: Any) -> None:
        super().__init__(
            client_config=_CLIENT,
            # Or they would be taken from another program's AWS_ variables.
            security_token=None,
            session_profile=None,
            object_parameters={"ContentType": "application/octet-stream"},
            **options,
        )
        self.copies = Copies(copies, copies_mb * 10**6)

    def path(self, name: str) -> str:
        self._normalize_name(name)  # refuses a name that leads out of the site's files
        return str(self.copies.get(name, partial(self._download, name)))

    def folder_path(self, folder: str, *, rasters: bool) -> str:
        with self._as_os_errors():
            names = self.listdir(folder)[1]
        for name in names:
            if rasters or not name.endswith(".tif"):
                self.path(f"{folder}/{name}")
        return str(self.copies.place(folder))

    def names(self) -> Iterator[str]:
        prefix = f"{self.location}/"
        with self._as_os_errors():
            for stored in self.bucket.objects.filter(Prefix=prefix):
                if not stored.key.endswith("/"):
                    yield stored.key.removeprefix(prefix)

    def put(self, name: str, content: IO[bytes]) -> None:
        self.save(name, content)

    def require_private(self) -> None:
        """Refuse a bucket that cannot be written, or that anyone can read."""
        name = self.save(f"health-{uuid.uuid4().hex}", io.BytesIO(b"ok"))
        try:
            with self._as_os_errors(), suppress(ClientError):
                anyone = self.unsigned_connection.meta.client
                anyone.head_object(Bucket=self.bucket_name, Key=self._normalize_name(name))
                raise FieldfareError(
                    f"Anyone can read the bucket {self.bucket_name}, which would hold private "
                    "photos and hidden places. Turn off its public access."
                )
        finally:
            self.delete(name)

    def exists(self, name: str) -> bool:
        with self._as_os_errors():
            return super().exists(name)

    def delete(self, name: str) -> None:
        with self._as_os_errors():
            super().delete(name)
        self.copies.remove(name)

    def url(self, name: str, *given: Any, **named: Any) -> str:
        raise NotImplementedError("Files leave only through views, which check who is asking.")

    def _save(self, name: str, content: File) -> str:
        with self._as_os_errors():
            return super()._save(name, content)

    def _open(self, name: str, mode: str = "rb") -> File:
        """Read it all now, in one request, so that no fault comes up halfway through a reply."""
        file = SpooledTemporaryFile(_BYTES_IN_MEMORY)  # noqa: SIM115
        self._download(name, file)
        file.seek(0)
        return File(file, name)

    def _download(self, name: str, file: IO[bytes]) -> None:
        with self._as_os_errors():
            body = self.bucket.Object(self._normalize_name(name)).get()["Body"]
            file.writelines(body.iter_chunks(2**20))

    @contextmanager
    def _as_os_errors(self) -> Iterator[None]:
        try:
            yield
        except (Boto3Error, BotoCoreError, ClientError) as error:
            if isinstance(error, ClientError) and error.response["Error"]["Code"] == "NoSuchKey":
                raise FileNotFoundError(
                    f"The bucket {self.bucket_name} has lost a file."
                ) from error
            raise OSError(f"The bucket {self.bucket_name} cannot be used: {error}") from error
