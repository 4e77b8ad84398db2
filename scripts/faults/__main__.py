import os
import shutil
import signal
from contextlib import ExitStack
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from config.database.server import EmbeddedServer
from config.startup import open_site
from scripts.faults.site import Site, small_disk

KINDS = ("import", "report", "training", "promotion")
FAULTS = ("kill_web", "kill_worker", "kill_database", "kill_serve", "fill_disk", "full_disk")


@click.command()
@click.option("--work", "kinds", type=click.Choice(KINDS), multiple=True, default=KINDS)
@click.option("--fault", "faults", type=click.Choice(FAULTS), multiple=True, default=FAULTS)
@click.option("--port", default=0, help="On loopback. Default: any that is free.")
@click.option("--log", type=click.Path(path_type=Path), help="Keep the site's log here.")
def main(kinds: list[str], faults: list[str], port: int, log: Path | None) -> None:
    """Break a temporary site in the middle of its work, and check what is left."""
    needs_disk = any("disk" in fault for fault in faults)
    if needs_disk and os.geteuid():
        raise click.UsageError("The disk faults mount a tmpfs, which needs root. Choose --fault.")
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with ExitStack() as cleanup:
        folder = Path(cleanup.enter_context(TemporaryDirectory(prefix="fieldfare-faults-")))
        (home := folder / "home").mkdir(mode=0o700)
        if needs_disk:
            cleanup.enter_context(small_disk(home))
        for name in list(os.environ):  # nothing of a real site may be reached
            if name.startswith("FIELDFARE_") or name == "DATABASE_URL":
                del os.environ[name]
        os.environ.update(
            FIELDFARE_HOME=str(home), FIELDFARE_LEAST_FREE_DISK_MB="1", WEB_CONCURRENCY="1"
        )
        server = EmbeddedServer(home.resolve())
        cleanup.callback(shutil.rmtree, server.socket_folder, ignore_errors=True)
        cleanup.callback(server.stop)
        open_site()
        from scripts.faults.trials import check_tidy, trial
        from scripts.faults.work import Island

        island = Island(folder / "island")
        site = Site(port, island.token, log or folder / "log")
        try:
            site.wait_until_well()
            for fault, kind in product(faults, kinds):
                click.echo(f"{fault:<14}{kind:<10}{trial(site, island, kind, fault)}")
        finally:
            site.stop()
        click.echo(check_tidy())


main()
