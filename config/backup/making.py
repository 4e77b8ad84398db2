"""Backing up a site while it runs."""

from pathlib import Path, PurePosixPath

from django.conf import settings
from django.core.files.storage import default_storage
from django.db import Error, transaction
from django.utils import timezone

from config.backup import tables
from config.backup.archive import FILES, TABLES, Manifest, Writer, blocks_of, writing
from config.database.schema import SCHEMA_LOCK, applied_migrations, is_behind
from fieldfare.errors import FieldfareError, InputError
from fieldfare.progress import Progress, part_of, silent
from jobs.files import deletions_held, names_in_rows, stored_names
from jobs.locks import locked
from jobs.models import Backup


def backup_make(path: Path, *, overwrite: bool = False, progress: Progress = silent) -> Manifest:
    """Write the database, the stored files and the key to `path`, as they are at one moment."""
    if not path.parent.is_dir():
        raise InputError(f"The folder {path.parent} does not exist.")
    if path.resolve().is_relative_to(settings.MEDIA_ROOT):
        raise InputError(f"{path} lies among the files to back up. Choose another folder.")
    if path.exists() and not path.is_file():
        raise InputError(f"{path} is not an ordinary file.")
    if path.exists() and path.stat().st_size and not overwrite:
        raise InputError(f"{path} exists. Choose another name, or add --overwrite.")
    with locked(SCHEMA_LOCK):  # waits for a migration or a restore that is under way
        if not applied_migrations():
            raise InputError(f"There is no site to back up in {settings.HOME}.")
    # A file is stored before its row commits, so with deletions held from before the snapshot,
    # a later listing has every file that the snapshot's rows name.
    with deletions_held():
        manifest = _write(path, has_files=True, progress=progress)
    if not is_behind() and not _lacks_most(len(manifest.missing), len(manifest.files)):
        Backup.objects.create(made_at=manifest.made_at, size=path.stat().st_size)
    return manifest


def backup_before_migrating() -> Path:
    """Keep the database as it is. Files stay out, because no migration changes them."""
    folder = settings.HOME / "backups"
    folder.mkdir(mode=0o700, exist_ok=True)
    # Numbered by its state, so that a second try at a failed upgrade spares the first backup.
    path = folder / f"before-upgrade-{timezone.localdate()}-{len(applied_migrations())}.zip"
    _write(path, has_files=False, progress=silent)
    return path


def _lacks_most(missing: int, found: int) -> bool:
    """As when a disk is not mounted, and a few new files have landed in its empty folder."""
    return missing > found


def _write(path: Path, *, has_files: bool, progress: Progress) -> Manifest:
    try:
        with writing(path.resolve()) as writer:
            with transaction.atomic():
                tables.snapshot_start()
                made_at, migrations = timezone.now(), applied_migrations()
                named = set() if is_behind() else names_in_rows()
                described = tables.site_tables()
                for done, (name, table) in enumerate(described.items()):
                    progress(0.5 * done / len(described), "Copying the database")
                    writer.add(TABLES + name, tables.table_blocks(name, table))
            if applied_migrations() != migrations:
                raise FieldfareError("The database was migrated during the backup. Try again.")
            copied = _add_files(writer, part_of(progress, 0.5, 1)) if has_files else set()
            if _lacks_most(len(named - copied), len(named & copied)) and path.exists():
                raise InputError(
                    f"Most of the database's files are not in {settings.HOME}, so {path} stays as "
                    "it is. Check FIELDFARE_HOME and its disk."
                )
            manifest = Manifest(
                made_at=made_at.isoformat(timespec="seconds"),
                migrations=migrations,
                tables=described,
                has_files=has_files,
                secret_key=settings.SECRET_KEY,
                simulated=settings.SIMULATED,
                checksums=dict(writer.checksums),
                missing=sorted(named - copied),
            )
            writer.finish(manifest)
    except (Error, OSError) as error:
        raise FieldfareError(f"The backup {path} could not be made: {error}") from error
    return manifest


def _add_files(writer: Writer, progress: Progress) -> set[str]:
    """Copy all that is stored, and return the names of those files and of their folders."""
    names, copied = list(stored_names()), set()
    for done, name in enumerate(names):
        progress(done / len(names), "Copying the files")
        try:
            file = default_storage.open(name)
        except FileNotFoundError:
            continue  # a draft, or the file of work that failed: no row ever named it
        with file:
            writer.add(FILES + name, blocks_of(file))
        copied |= {name, *map(str, PurePosixPath(name).parents)}
    return copied
