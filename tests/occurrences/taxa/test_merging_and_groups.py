import pytest

from fieldfare.errors import CannotModelError, InputError
from fieldfare.suitability.settings import Settings
from models_app import training
from models_app.versions import version_named, version_promote, withdrawn_training_reports
from occurrences.models import Observation, Taxon
from occurrences.models.scope import Scope
from occurrences.taxa import taxon_named
from occurrences.taxa.editing import taxon_save
from occurrences.taxa.grouping import taxa_group
from occurrences.taxa.merging import taxa_merge
from tests.support.site import command, decide, places, submit
from validation.accuracy import accuracy_reports


def figures(version):
    return accuracy_reports([version])[0].figures


def test_renaming_and_merging_keep_verdicts_counts_and_experts(thistle, volunteer, expert):
    other = taxon_save(None, name="Onopordum illyricum", invasive=True)
    Scope.objects.create(expert=expert, anywhere=True).taxa.add(thistle)
    decide(expert, submit(volunteer, thistle))
    decide(expert, submit(volunteer, thistle), "rejected")
    verdicts = Observation.objects.order_by("pk").values_list("status", "revision")
    before = list(verdicts.all())

    taxon_save(thistle, name="Acanos spina")
    assert command("merge_taxa", "Onopordum acanthium", "--into", other.name) == {
        "taxon": other.name,
        "synonyms": ["Acanos spina", "Onopordum acanthium"],
        "reports": 2,
    }
    assert list(verdicts.all()) == before == [("verified", 1), ("rejected", 1)]
    assert list(Taxon.objects.all()) == list(Scope.objects.get().taxa.all()) == [other]
    assert taxon_named("Scotch thistle") == other

    submit(volunteer, thistle)  # from a form that was opened before the merge
    assert other.observation_set.count() == 3
    with pytest.raises(InputError, match="already means"):
        taxa_merge(sources=[other], into="Acanos spina")


def test_a_map_follows_its_taxon_into_a_merge(island, client, manager):
    before = figures(island.good)
    taxa_merge(sources=[island.good.taxon], into=taxon_save(None, name="Aus albus").name)
    heir = version_named(island.area.name, island.scenario.good)
    assert (heir.taxon.name, heir.number, heir.state) == ("Aus albus", 1, "current")
    assert figures(heir) == before
    assert withdrawn_training_reports(heir) == 0

    old = type(heir).objects.get(pk=island.good.pk)
    assert (old.state, figures(old)) == ("retired", before)
    client.force_login(manager)
    assert client.get(old.get_absolute_url()).status_code == 200
    with pytest.raises(InputError, match="merged into Aus albus"):
        version_promote(version=old)


def test_the_target_keeps_its_map_and_is_tested_by_all_the_reports(island):
    def total(version):
        return figures(version)["reports"] + sum(figures(version)["excluded"].values())

    both = total(island.good) + total(island.failing)
    target = taxa_merge(sources=[island.failing.taxon], into=island.good.taxon.name)
    versions = target.versions.order_by("number")
    assert [(v.state, total(v)) for v in versions] == [("current", both), ("candidate", both)]


def test_a_group_is_tested_by_its_members(island, volunteer, expert):
    member = taxon_save(None, name="Aus albus")
    first, second = places(island.good, suitable=True)[:2]
    decide(expert, submit(volunteer, member, first))
    hits = figures(island.good)["hits"]
    taxa_group(name=island.good.taxon.name, members=[member])
    assert figures(island.good)["hits"] == hits + 1
    decide(expert, submit(volunteer, member, second))
    assert figures(island.good)["hits"] == hits + 2
    command("group_taxa", island.good.taxon.name, "--dissolve")
    assert figures(island.good)["hits"] == hits


def test_a_group_trains_on_its_members_which_leave_its_background(island, monkeypatch):
    given = []

    def record(cells, *others, **named):
        given.append((len(cells.presences), len(cells.group)))
        raise CannotModelError

    monkeypatch.setattr("models_app.trainer.fit_habitat", record)
    members = [island.good.taxon, island.failing.taxon]
    taxa = [*members, taxa_group(name="Both", members=members)]
    until = island.scenario.cutoff
    training.versions_train(area=island.area, taxa=taxa, until=until, settings=Settings())
    (good, others), (failing, _), group = given
    assert group == (good + failing, others - failing)


def test_a_genus_group_takes_in_later_species_and_cannot_be_nested(import_names):
    import_names("Lonicera maackii", "Lonicera", "Loniceroides alba")
    assert command("group_taxa", "Lonicera spp.")["members"] == ["Lonicera maackii"]
    import_names("Lonicera x bella")
    group = taxon_named("Lonicera spp.")
    assert Observation.objects.filter(taxon__in=group.covered_ids()).count() == 3
    with pytest.raises(InputError, match="is a group itself"):
        taxa_group(name="Shrubs", members=[group])
    with pytest.raises(InputError, match="name the group's members"):
        taxa_group(name="Shrubs")
    assert not Taxon.objects.filter(name="Shrubs").exists()
