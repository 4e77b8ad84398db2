"""Commands about accounts."""

import click

from config.commands import options
from config.commands.output import show

commands = click.Group()


@commands.command("add_user")
@click.argument("email")
@click.option(
    "--role",
    type=click.Choice(["volunteer", "expert", "manager"], case_sensitive=False),
    required=True,
)
@click.option("--name", default="", help="The name that other people see.")
@options.as_json
@options.on_site
def add_user(email: str, role: str, name: str, as_json: bool) -> None:
    """Add a person or set their role, and print a link for setting the password."""
    from accounts.services import password_link, user_add

    user = user_add(email=email, role=role, name=name)
    link = password_link(user)
    show(
        {"email": user.email, "role": user.role, "link": link},
        f"{user.email} has the role {user.role}. This link sets the password, once:\n{link}",
        as_json,
    )


@commands.command("reset_two_factor")
@click.argument("email")
@options.as_json
@options.on_site
def reset_two_factor(email: str, as_json: bool) -> None:
    """Let a person who has lost their phone and recovery codes sign in by password alone."""
    from accounts.people import person_with_address
    from accounts.two_factor import two_factor_reset

    user = person_with_address(email)
    two_factor_reset(user)
    show({"email": user.email}, f"{user.email} can sign in with their password alone.", as_json)
