"""The settings that say where files are kept."""

from importlib.util import find_spec
from pathlib import Path
from typing import Any

import environ

BUCKET_SETTING = "FIELDFARE_S3_BUCKET"
# None has a default, so that a client never looks for credentials or a server of its own accord.
_NEEDED_WITH_A_BUCKET = (
    "FIELDFARE_S3_ENDPOINT",
    "FIELDFARE_S3_ACCESS_KEY",
    "FIELDFARE_S3_SECRET_KEY",
    "FIELDFARE_SECRET_KEY",
    "DATABASE_URL",
)


def file_storage(env: environ.Env, home: Path) -> dict[str, Any]:
    if not (bucket := env.str(BUCKET_SETTING, "")):
        return {"BACKEND": "jobs.storage.folder.FolderStorage"}
    if missing := [name for name in _NEEDED_WITH_A_BUCKET if not env.str(name, "")]:
        raise ValueError(f"{BUCKET_SETTING} needs {', '.join(missing)} too, on every machine.")
    if not (endpoint := env.str("FIELDFARE_S3_ENDPOINT")).startswith(("http://", "https://")):
        raise ValueError("FIELDFARE_S3_ENDPOINT must begin with https:// or http://.")
    if not (find_spec("storages") and find_spec("boto3")):
        raise ValueError(f"{BUCKET_SETTING} needs the s3 extra. Install fieldfare[s3].")
    return {
        "BACKEND": "jobs.storage.bucket.BucketStorage",
        "OPTIONS": {
            "bucket_name": bucket,
            "endpoint_url": endpoint,
            "access_key": env.str("FIELDFARE_S3_ACCESS_KEY"),
            "secret_key": env.str("FIELDFARE_S3_SECRET_KEY"),
            "region_name": env.str("FIELDFARE_S3_REGION", "") or "us-east-1",
            # Never the whole bucket, since a restore deletes whatever else it finds.
            "location": env.str("FIELDFARE_S3_PREFIX", "").strip("/") or "fieldfare",
            "copies": home / "copies",
            "copies_mb": env.int("FIELDFARE_S3_CACHE_MB", 20_000),
        },
    }
