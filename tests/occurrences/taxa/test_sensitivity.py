import pytest

from fieldfare.errors import InputError
from occurrences.models import Observation, Taxon
from occurrences.taxa import taxon_named
from occurrences.taxa.editing import taxon_save
from tests.support.site import command, submit


def hidden():
    return list(Observation.objects.order_by("pk").values_list("hidden", flat=True))


def test_marking_hides_a_species_with_its_subspecies_now_and_later(import_names, volunteer):
    import_names("Aus albus", "Aus albus subsp. minor", "Aus niger")
    opened_earlier = taxon_named("Aus albus")
    taxon_save(opened_earlier, sensitive=True)
    assert hidden() == [True, True, False]
    import_names("Aus albus var. major", "Aus cf. albus")
    submit(volunteer, opened_earlier)
    assert hidden() == [True, True, False, True, True, True]

    with pytest.raises(InputError, match="because Aus albus is"):
        taxon_save(taxon_named("Aus albus subsp. minor"), sensitive=False)
    taxon_save(opened_earlier, sensitive=False)
    assert not any(hidden())


def test_unmarking_keeps_a_report_hidden_that_was_once_something_else(import_names):
    import_names("Aus albus", "Aus albus")
    taxon = taxon_save(taxon_named("Aus albus"), sensitive=True)
    Observation.objects.filter(pk=Observation.objects.earliest("pk").pk).update(revision=2)
    taxon_save(taxon, sensitive=False)
    assert hidden() == [True, False]


def test_a_list_covers_names_with_no_reports_and_tells_what_it_missed(
    load_wcvp, import_names, write
):
    load_wcvp()
    result = command(
        "load_sensitive", write("Fallopia japonica\nLinaria vulgaris\nLinaria dalmatika")
    )
    assert result["matched"] == 2
    assert result["unmatched"] == [
        {"name": "Linaria dalmatika", "suggestions": ["Linaria dalmatica"]}
    ]
    import_names(
        "Polygonum cuspidatum",
        "Fallopia japonica var. compacta",
        "Linaria dubia",
        "Linaria dalmatica",
    )
    assert hidden() == [True, True, True, False]


def test_a_list_may_name_a_genus_or_give_a_common_name(import_names, thistle, write):
    import_names("Cypripedium calceolus", thistle.name, "Aus albus")
    path = write("Cypripedium spp.\nscotch thistle\nAus albis\n")
    for _ in range(2):
        assert {"name": "Aus albis", "suggestions": ["Aus albus"]} in command(
            "load_sensitive", path
        )["unmatched"]
    import_names("Cypripedium reginae")
    assert hidden() == [True, True, False, True]


def test_a_later_checklist_carries_sensitivity_to_the_accepted_name(load_wcvp, import_names, write):
    import_names("Reynoutria japonica", "Linaria vulgaris")
    command("load_sensitive", write("Fallopia japonica"))
    load_wcvp()
    assert hidden() == [True, False]


@pytest.mark.parametrize("marked", ["Aus albus", "Aus niger"])
def test_a_merge_with_a_sensitive_taxon_is_sensitive(import_names, marked):
    import_names("Aus albus", "Aus niger")
    taxon_save(taxon_named(marked), sensitive=True)
    command("merge_taxa", "Aus albus", "--into", "Aus niger")
    assert hidden() == [True, True]
    assert not Taxon.with_merged.filter(sensitive=False).exists()


def test_a_sensitive_member_makes_its_group_sensitive_but_not_the_other_members(import_names):
    import_names("Aus albus", "Aus niger")
    command("group_taxa", "Aus spp.")
    taxon_save(taxon_named("Aus albus"), sensitive=True)
    import_names("Aus ruber")
    assert taxon_named("Aus spp.").sensitive
    assert hidden() == [True, False, False]
