import hashlib
import json
import re
import shutil
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path
from zipfile import ZipFile

import pytest
from django.apps import apps
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.core.management import call_command
from django.db import IntegrityError, connection, connections
from django.db.migrations.recorder import MigrationRecorder
from procrastinate.contrib.django.models import ProcrastinateJob

from accounts.models import AuditEntry, User
from config.backup import tables
from config.backup.making import backup_make
from config.backup.restoring import backup_restore
from config.database.schema import is_behind
from config.startup import open_site
from fieldfare.errors import FieldfareError, InputError
from jobs.files import stored_names
from jobs.models import Backup, Job
from jobs.tasks import discard_later
from occurrences.models import Observation, Photo, Review
from occurrences.photos import photos_add, photos_remove
from tests.support.photos import photo_file
from tests.support.site import command, decide, submit

CHANGED_BY_A_RESTORE = ("accounts_auditentry", "jobs_backup", "jobs_job")


@pytest.fixture
def report(home, volunteer, expert, thistle):
    report = submit(volunteer, thistle, (-111.123456789012, 40.7), private=True)
    photos_add(report, [photo_file()])
    decide(expert, report)
    User.objects.filter(pk=volunteer.pk).update(name="Zoë\t\\N\n\\.\n'; --")
    default_storage.save("an app to come/deep/É.bin", ContentFile(b"kept"))
    return report


@pytest.fixture
def backup(report, tmp_path):
    backup_make(tmp_path / "site.zip")
    return tmp_path / "site.zip"


def contents():
    """Return every row with its generated columns, and every file."""
    found = {name: default_storage.open(name).read() for name in stored_names()}
    with connection.cursor() as cursor:
        for table in tables.site_tables().keys() - set(CHANGED_BY_A_RESTORE):
            cursor.execute(f"SELECT row::text FROM {table} AS row")
            found[table] = sorted(cursor.fetchall())
    return found


def elsewhere(work):
    """Do something on a connection of its own, as the running site would."""

    def run():
        with closing(connections["default"]):
            work()

    with ThreadPoolExecutor() as pool:
        pool.submit(run).result(timeout=30)


def rewrite(path, change):
    with ZipFile(path) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    manifest = json.loads(members.pop("manifest.json"))
    change(manifest, members)
    with ZipFile(path, "w") as archive:
        for name, content in {**members, "manifest.json": json.dumps(manifest)}.items():
            archive.writestr(name, content)


def test_a_backup_of_a_busy_site_restores_the_moment_it_began(report, home, settings, tmp_path):
    Job.objects.create(title="Import", arguments={}, started_by=report.observer, state="running")
    before, path, steps = contents(), tmp_path / "site.zip", []

    def carry_on():
        photos_remove(Photo.objects.all())
        photos_add(submit(report.observer, report.taxon), [photo_file(colour="green")])

    def progress(share, step):
        if not steps:
            elsewhere(carry_on)
        steps.append(step)

    assert backup_make(path, progress=progress).missing == []
    assert path.stat().st_mode & 0o777 == 0o600
    discard_later(**ProcrastinateJob.objects.get(task_name=discard_later.name).args)
    assert before.keys() - contents().keys()
    default_storage.save("later.txt", ContentFile(b"not in the backup"))

    assert command("restore", path, "--overwrite")["notes"] == []
    after = contents()
    assert {name: after[name] for name in before} == before
    assert "later.txt" not in after
    assert (home / "secret_key").read_text() == settings.SECRET_KEY
    assert (home / "secret_key").stat().st_mode & 0o077 == 0
    assert Job.objects.get().state == "failed"
    assert str(AuditEntry.objects.latest("pk")) == "Restored from a backup"
    assert submit(report.observer, report.taxon).pk > report.pk
    with pytest.raises(IntegrityError, match="append-only"):
        Review.objects.update(decision="rejected")
    with pytest.raises(IntegrityError, match="foreign key"):
        Photo.objects.update(observation=10**9)


def test_a_restore_that_fails_on_its_last_file_leaves_the_old_site(backup, report, home):
    photo = report.photos.get()
    (home / "files" / photo.image_name).write_bytes(b"changed since")
    default_storage.delete("an app to come/deep/É.bin")
    submit(report.observer, report.taxon)
    before, files = contents(), []

    def fill_the_disk(share, step):
        files.extend([step] if step == "Restoring the files" else [])
        if len(files) == 3:
            raise OSError(28, "No space left on device")

    with pytest.raises(FieldfareError, match=r"nothing has changed.*No space"):
        backup_restore(backup, overwrite=True, progress=fill_the_disk)
    assert contents() == before
    assert [path.name for path in home.iterdir()] == ["files"]


def test_an_upgrade_is_backed_up_first_and_that_older_backup_is_migrated(report, home):
    call_command("migrate", "sessions", "zero", verbosity=0, skip_checks=True)
    open_site()
    (kept,) = (home / "backups").iterdir()
    files = list(stored_names())
    submit(report.observer, report.taxon)
    MigrationRecorder(connection).record_applied("occurrences", "9999_to_come")
    with pytest.raises(InputError, match=r"database is from a newer release.*9999_to_come"):
        open_site()

    manifest, notes = backup_restore(kept, overwrite=True)
    assert "sessions.0001_initial" not in manifest.migrations
    assert not is_behind()
    assert "database alone" in notes[0]
    assert (Observation.objects.get(), list(stored_names())) == (report, files)
    open_site()


def test_an_empty_database_is_migrated_without_a_backup(home):
    call_command("migrate", "sessions", "zero", verbosity=0, skip_checks=True)
    open_site()
    assert not is_behind()
    assert not (home / "backups").exists()


def add_file(name):
    def change(manifest, members):
        members[name] = b"x"
        manifest["checksums"][name] = hashlib.sha256(b"x").hexdigest()

    return change


def test_a_bad_backup_is_refused_before_anything_changes(backup):
    sound, before = backup.read_bytes(), contents()
    for change, message in [
        (lambda _, members: members.update({"tables/accounts_user": b""}), "match its checksum"),
        (lambda _, members: members.popitem(), "damaged.*no item named"),
        (lambda manifest, _: manifest["checksums"].clear(), "has no checksum"),
        (lambda manifest, _: manifest.update(tables=[]), "damaged"),
        (lambda manifest, _: manifest.update(format_version=2, tables=0), "newer release.*2"),
        (lambda manifest, _: manifest["migrations"].append("jobs.9999_x"), "newer release.*9999"),
        (add_file("files/../secret_key"), "leads outside"),
        (add_file(f"files/{backup.parent}/outside"), "leads outside"),
    ]:
        backup.write_bytes(sound)
        rewrite(backup, change)
        with pytest.raises(InputError, match=message):
            backup_restore(backup, overwrite=True)
    for content in (b"", b"species,x,y", sound[:-100]):
        backup.write_bytes(content)
        with pytest.raises(InputError, match="no Fieldfare backup"):
            backup_restore(backup, overwrite=True)
    assert contents() == before


def test_a_site_is_not_replaced_unasked_or_while_it_runs(backup):
    with pytest.raises(InputError, match=r"holds a site already.*--overwrite"):
        backup_restore(backup)
    with pytest.raises(InputError, match="site is running"):
        elsewhere(lambda: backup_restore(backup, overwrite=True))
    assert command("restore", backup, "--check")["files"] == 3


def test_a_failed_backup_spares_the_last_one(backup, home, client, manager):
    sound = backup.read_bytes()

    def fail(share, step):
        raise OSError(28, "No space left on device")

    with pytest.raises(FieldfareError, match="No space"):
        backup_make(backup, overwrite=True, progress=fail)
    for path, message in [
        (backup, "exists"),
        (home / "files" / "b.zip", "among the files"),
        (home / "missing" / "b.zip", "does not exist"),
    ]:
        with pytest.raises(InputError, match=message):
            backup_make(path)
    assert backup.read_bytes() == sound
    assert sorted(path.name for path in backup.parent.iterdir()) == ["home", "site.zip"]
    assert Backup.objects.get().size == len(sound)

    assert command("backup", backup, "--overwrite")["bytes"] == backup.stat().st_size
    client.force_login(manager)
    assert "The last was made on" in client.get("/manage/site/").text


def test_lost_files_are_named_and_cost_no_earlier_backup(backup, report, home, tmp_path):
    folder, sound = report.photos.get().folder, backup.read_bytes()
    shutil.rmtree(home / "files" / folder)
    assert command("backup", tmp_path / "second.zip")["missing"] == [folder]
    shutil.rmtree(home / "files")
    default_storage.save("photos/new/image.jpg", ContentFile(b"x"))
    with pytest.raises(InputError, match="Most of the database's files"):
        backup_make(backup, overwrite=True)
    assert backup.read_bytes() == sound


def test_no_app_deletes_a_stored_file_behind_a_backups_back(settings):
    deleting = {
        path.relative_to(settings.BASE_DIR).as_posix()
        for app in apps.get_app_configs()
        if Path(app.path).parent == settings.BASE_DIR
        for path in Path(app.path).rglob("*.py")
        if re.search(r"storage\.delete\(|\.delete\(save=|delete_now\(", path.read_text())
    }
    assert deleting == {"jobs/files.py", "jobs/health.py"}
