"""Putting a backup in place of a site: all of it, or none."""

import shutil
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO
from zipfile import ZipFile

from django.conf import settings
from django.core.files import File
from django.core.files.storage import default_storage
from django.db import Error, connection, transaction

from accounts.audit import Change, audit
from config.backup import tables
from config.backup.archive import FILES, TABLES, Manifest, blocks_of, checksum, verified_manifest
from config.database import schema
from config.home import SECRET_KEY_FILE, SIMULATED_MARKER
from fieldfare.errors import FieldfareError, InputError
from fieldfare.progress import Progress, part_of, silent
from jobs.files import delete_now, stored_names
from jobs.locks import locked
from jobs.models import UNFINISHED, Backup, Job
from jobs.running import jobs_fail


def backup_check(path: Path, progress: Progress = silent) -> Manifest:
    """Return the manifest of a backup that is whole, and that this release can restore."""
    manifest = verified_manifest(path, progress)
    schema.refuse_if_newer(manifest.migrations, str(path), "Upgrade Fieldfare to restore it.")
    return manifest


def backup_restore(
    path: Path, *, overwrite: bool = False, progress: Progress = silent
) -> tuple[Manifest, list[str]]:
    """Return what was restored, and notes for the administrator."""
    manifest = backup_check(path, part_of(progress, 0, 0.2))
    with locked(schema.SCHEMA_LOCK), ZipFile(path) as archive:
        old_files = set(stored_names())
        _refuse_if_unsafe(path, holds_files=bool(old_files), overwrite=overwrite)
        new_key = settings.HOME / f"{SECRET_KEY_FILE}.new"
        try:
            with ExitStack() as undo, transaction.atomic():
                undo.callback(new_key.unlink, missing_ok=True)
                new_key.touch(mode=0o600)
                new_key.write_text(manifest.secret_key)
                unknown = _replace_database(archive, manifest, part_of(progress, 0.2, 0.7))
                _note_restore(manifest, path)
                _add_files(archive, manifest, old_files, undo, part_of(progress, 0.7, 1))
                transaction.on_commit(undo.pop_all)
        except (Error, OSError) as error:
            raise FieldfareError(
                f"{path} could not be restored, and nothing has changed: {error}"
            ) from error
        new_key.replace(settings.HOME / SECRET_KEY_FILE)
        if manifest.simulated:
            (settings.HOME / SIMULATED_MARKER).touch()
        else:
            (settings.HOME / SIMULATED_MARKER).unlink(missing_ok=True)
        if manifest.has_files:
            delete_now(old_files - set(manifest.files))
        schema.migrate()
    return manifest, _notes(manifest, unknown)


def _refuse_if_unsafe(path: Path, *, holds_files: bool, overwrite: bool) -> None:
    if path.resolve().is_relative_to(settings.MEDIA_ROOT):
        raise InputError(f"{path} lies among the files that it would replace. Move it first.")
    if not overwrite and (holds_files or tables.holds_rows()):
        raise InputError(
            f"{settings.HOME} or its database holds a site already. Restore into an empty one, "
            "or add --overwrite to replace all that it holds."
        )
    if tables.is_in_use():
        raise InputError("The site is running. Stop `serve` and every worker, then restore.")


def _replace_database(archive: ZipFile, manifest: Manifest, progress: Progress) -> list[str]:
    """Build the backup's tables, fill them and migrate. Return those that no migration makes."""
    progress(0, "Making the tables")
    tables.everything_drop()
    connection.prepare_database()  # adds PostGIS to a new database
    schema.migrate_where(leaving_out=tables.QUEUE_APP, only=manifest.migrations)
    made = tables.site_tables()
    if missing := made.keys() - manifest.tables.keys():
        raise InputError(f"The backup lacks the table {min(missing)}. Nothing has changed.")
    with tables.refilling(list(made)):
        for done, name in enumerate(made):
            progress(done / len(made), "Filling the tables")
            with archive.open(TABLES + name) as rows:
                tables.table_fill(name, manifest.tables[name], blocks_of(rows))
    schema.migrate_where(leaving_out=tables.QUEUE_APP)
    return sorted(manifest.tables.keys() - made.keys())


def _note_restore(manifest: Manifest, path: Path) -> None:
    unfinished = Job.objects.filter(state__in=UNFINISHED)
    jobs_fail(unfinished, "The site was restored from a backup made before this finished.")
    if manifest.has_files:
        Backup.objects.create(made_at=manifest.made_at, size=path.stat().st_size)
    audit(Change.SETTING, "Restored from a backup", {}, {"made at": manifest.made_at})


def _add_files(
    archive: ZipFile, manifest: Manifest, old_files: set[str], undo: ExitStack, progress: Progress
) -> None:
    """Each name is made once, so the old site's files can stay until the new one is committed."""
    names = manifest.files
    for done, name in enumerate(names):
        progress(done / len(names), "Restoring the files")
        if name in old_files:
            with default_storage.open(name) as old:
                if checksum(old) == manifest.checksums[FILES + name]:
                    continue
                old.seek(0)
                copy = undo.enter_context(TemporaryFile())  # noqa: SIM115
                shutil.copyfileobj(old, copy)
            undo.callback(_store, name, copy)
        undo.callback(delete_now, [name])
        with archive.open(FILES + name) as content:
            _store(name, content)


def _store(name: str, content: IO[bytes]) -> None:
    default_storage.delete(name)  # or the storage would pick another name
    default_storage.save(name, File(content))


def _notes(manifest: Manifest, unknown_tables: list[str]) -> list[str]:
    notes = [f"The table {name} is not Fieldfare's, and was left out." for name in unknown_tables]
    if not manifest.has_files:
        notes.append("This backup holds the database alone. The stored files are as they were.")
    if settings.GIVEN_SECRET_KEY not in ("", manifest.secret_key):
        notes.append(
            "FIELDFARE_SECRET_KEY is not the backup's key, so earlier links will not work. "
            f"Set it to the backup's, which is now in {settings.HOME / SECRET_KEY_FILE}."
        )
    return notes
