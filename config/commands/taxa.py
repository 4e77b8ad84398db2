"""Commands that look after the site's names."""

from pathlib import Path

import click

from config.commands import options
from config.commands.output import progress_lines, show

commands = click.Group()


@commands.command("load_checklist")
@click.argument("file", type=options.INPUT_FILE)
@click.option("--keep-subspecies", is_flag=True, help="Do not count them as their species.")
@options.encoding
@options.as_json
@options.on_site
def load_checklist(file: Path, keep_subspecies: bool, encoding: str | None, as_json: bool) -> None:
    """Load WCVP, a Darwin Core taxon file or a plain list, and follow its synonyms."""
    from occurrences.taxa.lists import checklist_load

    outcome = checklist_load(
        path=file, roll_up=not keep_subspecies, encoding=encoding, progress=progress_lines()
    )
    show(outcome.as_json(), "\n".join(outcome.summary()), as_json)


@commands.command("load_sensitive")
@click.argument("file", type=options.INPUT_FILE)
@options.encoding
@options.as_json
@options.on_site
def load_sensitive(file: Path, encoding: str | None, as_json: bool) -> None:
    """Hide the exact places of a list of taxa, in present and later reports."""
    from occurrences.taxa.lists import sensitive_load

    outcome = sensitive_load(path=file, encoding=encoding, progress=progress_lines())
    show(outcome.as_json(), "\n".join(outcome.summary()), as_json)


@commands.command("merge_taxa")
@click.argument("names", nargs=-1, required=True)
@click.option("--into", metavar="NAME", required=True, help="A taxon, or a checklist's name.")
@options.as_json
@options.on_site
def merge_taxa(names: tuple[str, ...], into: str, as_json: bool) -> None:
    """Merge taxa into another. Their reports keep their verdicts."""
    from occurrences.taxa import taxon_named
    from occurrences.taxa.merging import taxa_merge

    taxon = taxa_merge(sources=[taxon_named(name) for name in names], into=into)
    synonyms, reports = list(map(str, taxon.synonyms.all())), taxon.observation_set.count()
    result = {"taxon": taxon.name, "synonyms": synonyms, "reports": reports}
    show(result, f"{taxon} now includes {', '.join(synonyms)}. Reports: {reports:,}.", as_json)


@commands.command("group_taxa")
@click.argument("name")
@click.argument("members", nargs=-1)
@click.option("--dissolve", is_flag=True, help="Let the group's members go.")
@options.as_json
@options.on_site
def group_taxa(name: str, members: tuple[str, ...], dissolve: bool, as_json: bool) -> None:
    """Model several taxa as one. With no MEMBERS, "Lonicera spp." holds its whole genus."""
    from occurrences.taxa import taxon_named
    from occurrences.taxa.grouping import group_dissolve, taxa_group

    if dissolve and members:
        raise click.UsageError("--dissolve takes no members.")
    if dissolve:
        group_dissolve(group := taxon_named(name))
    else:
        group = taxa_group(name=name, members=[taxon_named(member) for member in members])
    held = list(map(str, group.members.all()))
    text = f"{group} holds {', '.join(held) or 'no other taxa'}."
    show({"taxon": group.name, "members": held}, text, as_json)
