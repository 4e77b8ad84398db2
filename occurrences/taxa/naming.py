import difflib
from collections.abc import Iterable

from fieldfare.errors import InputError
from fieldfare.names import name_key
from occurrences.models import Taxon


def taxon_named(name: str) -> Taxon:
    """Find a taxon by its scientific name, or by a common name that no other has."""
    matches = list(Taxon.objects.filter(key=name_key(name))) or list(
        Taxon.objects.exclude(common_name="").filter(common_name__iexact=name.strip())
    )
    if len(matches) == 1:
        return matches[0]
    if matches:
        raise InputError(f"{name} names several taxa: {', '.join(map(str, matches))}.")
    near = difflib.get_close_matches(name, list(Taxon.objects.values_list("name", flat=True)))
    advice = f" Did you mean {' or '.join(near)}?" if near else ""
    raise InputError(f"There is no taxon named {name}.{advice}")


def taxa_ensure(described: Iterable[tuple[str, str, str]]) -> dict[str, Taxon]:
    """Return the taxon of each (name, common name, group), adding what the site lacks."""
    rows = [(name, name_key(name), common, group) for name, common, group in described]
    keys = {key for _, key, _, _ in rows}
    new = {key: Taxon(key=key, name=name) for name, key, _, _ in reversed(rows)}
    for key in Taxon.objects.filter(key__in=keys).values_list("key", flat=True):
        del new[key]
    Taxon.objects.bulk_create(new.values(), ignore_conflicts=True)

    taxa = Taxon.objects.in_bulk(keys, field_name="key")
    filled = set()
    for _, key, common, group in rows:
        taxon = taxa[key]
        if (common and not taxon.common_name) or (group and not taxon.group):
            taxon.common_name, taxon.group = taxon.common_name or common, taxon.group or group
            filled.add(taxon)
    Taxon.objects.bulk_update(filled, ["common_name", "group"], batch_size=200)
    return {name: taxa[key] for name, key, _, _ in rows}
