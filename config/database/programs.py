"""PostgreSQL and PostGIS from conda-forge, installed once for all data folders."""

import asyncio
import os
import shutil
import sys
from collections.abc import Sequence
from pathlib import Path

import platformdirs
from filelock import FileLock

from fieldfare.errors import FieldfareError

PACKAGES = ("postgresql 18.*", "postgis 3.6.*", "sqlite >=3.50")
PREFIX_NAME = "postgresql-18-postgis-3.6"


def programs_folder() -> Path:
    """Return the folder with `initdb` and `pg_ctl`, installing them on first use."""
    # Under root the server runs as another user, who cannot reach root's home.
    cache_of = platformdirs.site_cache_path if os.geteuid() == 0 else platformdirs.user_cache_path
    cache = cache_of("fieldfare")
    prefix = cache / PREFIX_NAME
    if not (prefix / "installed").exists():
        previous_umask = os.umask(0o022)
        try:
            _install_once(cache, prefix)
        finally:
            os.umask(previous_umask)
    return prefix / "bin"


def _install_once(cache: Path, prefix: Path) -> None:
    cache.mkdir(parents=True, exist_ok=True)
    with FileLock(cache / "install.lock"):
        if (prefix / "installed").exists():
            return
        print(f"Installing PostgreSQL and PostGIS into {prefix}", file=sys.stderr)
        shutil.rmtree(prefix, ignore_errors=True)
        try:
            asyncio.run(download(PACKAGES, cache, prefix))
        except Exception as error:  # rattler's errors share no base class
            raise FieldfareError(
                f"PostgreSQL could not be installed from conda-forge: {error}. "
                "Check the connection, or set DATABASE_URL to a PostGIS of your own."
            ) from error
        (prefix / "installed").touch()


async def download(packages: Sequence[str], cache: Path, prefix: Path) -> None:
    import rattler

    records = await rattler.solve(
        ["conda-forge"],
        packages,
        gateway=rattler.Gateway(cache_dir=cache / "index"),
        virtual_packages=rattler.VirtualPackage.detect(),
    )
    await rattler.install(records, prefix, cache_dir=cache / "packages", show_progress=False)
