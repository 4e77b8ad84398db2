"""Commands that run the site, its demo and its tests."""

import os
import subprocess
import sys
from contextlib import nullcontext
from pathlib import Path

import click

from config.commands import options
from config.commands.accuracy_text import accuracy_table
from config.commands.output import progress_lines, show
from fieldfare.errors import InputError

commands = click.Group()
PASS_THROUGH = {"ignore_unknown_options": True, "help_option_names": []}
LOOPBACK = "127.0.0.1"
port_option = click.option("--port", type=click.IntRange(1, 65535), default=8000, show_default=True)


@commands.command("demo")
@port_option
@click.option("--no-serve", is_flag=True, help="Run the loop and exit.")
@options.as_json
def demo(port: int, no_serve: bool, as_json: bool) -> None:
    """Run the whole loop on a simulated landscape, then serve it."""
    from config import serving
    from config.demo.home import enter_demo_home
    from config.demo.kernels import compiling_ahead
    from config.startup import open_site

    listener = None if no_serve else serving.listen(LOOPBACK, port)
    os.environ["FIELDFARE_URL"] = f"http://{LOOPBACK}:{port}"
    with enter_demo_home() as is_new, compiling_ahead() if is_new else nullcontext():
        open_site()
        from config.demo import loop

        if is_new:
            loop.run(progress_lines())
    reports = loop.reports()
    show({"taxa": reports}, accuracy_table(reports), as_json)
    click.echo("\nThe landscape and its species are simulated. Sign in as:", err=as_json)
    for email, password in loop.new_passwords().items():
        click.echo(f"  {email:<24} password: {password}", err=as_json)
    if listener:
        serving.serve(listener)


@commands.command("serve")
@port_option
@click.option("--host", default=LOOPBACK, show_default=True, help="Address to listen on.")
@click.option("--no-worker", is_flag=True, help="Leave jobs to a separate `worker`.")
def serve(port: int, host: str, no_worker: bool) -> None:
    """Serve the site, with one job worker."""
    from config import serving
    from config.startup import open_site

    listener = serving.listen(host, port)
    os.environ.setdefault("FIELDFARE_URL", f"http://{f'[{host}]' if ':' in host else host}:{port}")
    open_site()
    serving.serve(listener, with_worker=not no_worker)


@commands.command("worker")
@options.on_site
def worker() -> None:
    """Run one more job worker."""
    from jobs.worker import work

    os.nice(10)  # pages come first, even during an hour of training
    work()


@commands.command("stop")
@options.as_json
def stop(as_json: bool) -> None:
    """Stop the embedded database, and the demo's."""
    from config.database.server import EmbeddedServer
    from config.demo.home import DEMO_FOLDER
    from config.home import home_path

    homes = (home_path(), home_path() / DEMO_FOLDER)
    stopped = [str(home) for home in homes if EmbeddedServer(home).stop()]
    text = "\n".join(f"Stopped the database in {home}" for home in stopped)
    show({"stopped": stopped}, text or "No embedded database was running.", as_json)


@commands.command("test", context_settings=PASS_THROUGH)
@click.argument("pytest_arguments", nargs=-1, type=click.UNPROCESSED)
def test(pytest_arguments: tuple[str, ...]) -> None:
    """Run the tests. Arguments go to pytest."""
    checkout = Path(__file__).resolve().parents[2]
    if not (checkout / "manage.py").exists():
        raise InputError("The tests are not installed. Run them in a checkout of the source.")
    # Each process starts a database of its own, which only the whole suite repays.
    is_part = any((checkout / word.partition("::")[0]).exists() for word in pytest_arguments)
    spread = [] if is_part else ["--numprocesses=auto", "--maxprocesses=4", "--dist=worksteal"]
    pytest = [sys.executable, "-m", "pytest", *spread, *pytest_arguments]
    sys.exit(subprocess.call(pytest, cwd=checkout))


@commands.command("django", context_settings=PASS_THROUGH)
@click.argument("arguments", nargs=-1, type=click.UNPROCESSED)
@options.on_site
def django(arguments: tuple[str, ...]) -> None:
    """Run one of Django's own commands, such as shell or check."""
    from django.core.management import execute_from_command_line

    execute_from_command_line(["fieldfare django", *arguments])
