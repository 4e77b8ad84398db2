"""Commands that back up and restore a site."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from config.commands import options
from config.commands.output import progress_lines, show

if TYPE_CHECKING:
    from config.backup.archive import Manifest

commands = click.Group()


@commands.command("backup")
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
@click.option("--overwrite", is_flag=True, help="Replace FILE once the new backup is whole.")
@options.as_json
def backup(file: Path, overwrite: bool, as_json: bool) -> None:
    """Write the database, the stored files and the secret key to FILE. The site may be running."""
    from config.startup import open_database

    open_database()  # unmigrated, so that a new release can back up what the old one left
    from config.backup.making import backup_make

    result = _described(file, backup_make(file, overwrite=overwrite, progress=progress_lines()))
    show(result, f"Backed up the database and {result['files']:,} files to {file}.", as_json)


@commands.command("restore")
@click.argument("file", type=options.INPUT_FILE)
@click.option("--overwrite", is_flag=True, help="Replace the site that is there.")
@click.option("--check", is_flag=True, help="Verify FILE, and change nothing.")
@options.as_json
def restore(file: Path, overwrite: bool, check: bool, as_json: bool) -> None:
    """Verify the backup in FILE, and make this site what it was then."""
    from config.startup import load_django, open_database

    load_django() if check else open_database()
    from config.backup.restoring import backup_check, backup_restore

    notes: list[str] = []
    if check:
        manifest = backup_check(file, progress_lines())
    else:
        manifest, notes = backup_restore(file, overwrite=overwrite, progress=progress_lines())
    result = _described(file, manifest) | {"notes": notes}
    done = "Verified" if check else "Restored"
    summary = f"{done} the database and {result['files']:,} files, as of {manifest.made_at}."
    show(result, "\n".join([summary, *notes]), as_json)


def _described(file: Path, manifest: Manifest) -> dict[str, Any]:
    if missing := manifest.missing:
        click.echo(
            f"The site had lost {len(missing):,} files or folders, such as {missing[0]}, "
            "so the backup lacks them.",
            err=True,
        )
    return {
        "file": str(file),
        "made_at": manifest.made_at,
        "tables": len(manifest.tables),
        "files": len(manifest.files),
        "missing": missing,
        "bytes": file.stat().st_size,
    }
