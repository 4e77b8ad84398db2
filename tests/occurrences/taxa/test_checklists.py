import pytest

from fieldfare.errors import InputError
from occurrences.models import Observation, Taxon
from occurrences.models.taxon import ChecklistName
from occurrences.taxa import taxa_ensure, taxon_named
from occurrences.taxa.editing import taxon_save
from occurrences.taxa.suggestions import names_suggested
from tests.support.site import command, run_jobs

MEANINGS = {
    "FALLOPIA JAPONICA (Houtt.) Ronse Decr.": "Reynoutria japonica",
    "Polygonum cuspidatum": "Reynoutria japonica",
    "Reynoutria bohemica": "Reynoutria × bohemica",
    "Reynoutria x bohemica": "Reynoutria × bohemica",
    "Linaria dalmatica ssp. dalmatica": "Linaria dalmatica",
    "Linaria dalmatica subsp. macedonica": "Linaria dalmatica",
    "Linaria macedonica": "Linaria dalmatica",
    "Fallopia japonica var. japonica": "Reynoutria japonica",
    "Linaria vulgaris": "Linaria vulgaris",
}


def stored_names():
    return list(Observation.objects.order_by("pk").values_list("taxon__name", flat=True))


@pytest.mark.parametrize("checklist_first", [True, False])
def test_names_match_in_either_order(load_wcvp, import_names, checklist_first):
    if checklist_first:
        load_wcvp()
        assert not Taxon.objects.exists()
    import_names(*MEANINGS)
    assert load_wcvp()["unmatched"] == []
    assert stored_names() == list(MEANINGS.values())
    assert Taxon.objects.count() == 4
    assert import_names(*MEANINGS).unchanged == len(MEANINGS)
    assert set(Observation.objects.values_list("revision", "status")) == {(1, "verified")}


def test_without_a_checklist_names_stay_as_given(import_names):
    import_names("Linaria dalmatica ssp. dalmatica")
    taxon = taxon_named("Linaria dalmatica ssp. dalmatica")
    assert (taxon.name, taxon.provisional) == ("Linaria dalmatica subsp. dalmatica", False)


def test_a_higher_rank_an_ambiguous_name_or_a_near_miss_is_only_suggested(load_wcvp, import_names):
    suggestions = {
        "Linaria dubia": ["Linaria dalmatica", "Linaria vulgaris"],
        "Linaria vaga": ["Linaria"],
        "Linaria falsa": ["Linaria vulgaris"],
        "Linaria incerta": [],
        "Linaria purpurea": [],
        "Falopia japonica": ["Reynoutria japonica"],
        "Linaria dalmatika": ["Linaria dalmatica"],
        "Fallopia japonica var. compacta": ["Reynoutria japonica"],
    }
    load_wcvp()
    with pytest.raises(InputError, match="may mean: Linaria dalmatica, Linaria vulgaris"):
        taxon_named("Linaria dubia")
    import_names(*suggestions)
    assert stored_names() == list(suggestions)
    assert not Taxon.objects.filter(provisional=False).exists()
    assert names_suggested(suggestions) == suggestions

    command("merge_taxa", "Linaria dubia", "--into", "Linaria vulgaris")
    assert "Linaria dubia" not in [each["name"] for each in load_wcvp()["unmatched"]]
    assert stored_names()[0] == "Linaria vulgaris"


def test_a_subspecies_can_be_split_off_again(load_wcvp, import_names):
    subspecies = "Linaria dalmatica subsp. macedonica"
    load_wcvp()
    import_names(subspecies, "Linaria dalmatica")
    with pytest.raises(InputError, match="counts as Linaria dalmatica"):
        taxon_save(None, name=subspecies)
    apart = taxon_save(None, name=subspecies, keep_name=True)
    load_wcvp()
    assert stored_names() == [subspecies, "Linaria dalmatica"]
    assert apart.pk in taxon_named("Linaria dalmatica").covered_ids()
    assert taxa_ensure([("Linaria macedonica", "", "")])["Linaria macedonica"] == apart


def test_a_checklist_can_keep_all_its_subspecies(load_wcvp, import_names):
    load_wcvp("--keep-subspecies")
    import_names("Linaria macedonica")
    assert stored_names() == ["Linaria dalmatica subsp. macedonica"]


def test_the_later_checklist_decides(load_wcvp, import_names, write):
    load_wcvp()
    import_names("Polygonum cuspidatum")
    local = write("name,accepted name\nReynoutria japonica,Fallopia japonica\nFallopia japonica,\n")
    assert command("load_checklist", local)["renamed"] == {
        "Reynoutria japonica": "Fallopia japonica"
    }
    assert taxon_named("Polygonum cuspidatum").name == "Fallopia japonica"


def test_a_removed_checklist_has_no_more_say(load_wcvp, import_names, client, manager):
    load_wcvp()
    import_names("Polygonum cuspidatum", "Bellis perennis")
    client.force_login(manager)
    [checklist] = client.get("/api/checklists/").json()["results"]
    assert client.delete(f"/api/checklists/{checklist['id']}/").status_code == 202
    assert run_jobs().state == "done"
    assert not ChecklistName.objects.exists()
    assert not Taxon.objects.filter(provisional=True).exists()
    assert stored_names() == ["Reynoutria japonica", "Bellis perennis"]
