import pytest
from django.contrib.auth.models import AnonymousUser
from django.contrib.gis.geos import MultiPolygon, Polygon
from django.core.exceptions import PermissionDenied

from occurrences.models import Observation, Region, StudyArea, Taxon
from occurrences.reviewing import review_queue
from occurrences.scopes import scope_set
from occurrences.visibility import observations_for
from tests.support.site import decide, submit

WEST, EAST = (-111.93, 40.77), (-110.53, 40.77)


def add_region(name, west, east):
    shape = MultiPolygon(Polygon.from_bbox((west, 40, east, 41)), srid=4326)
    grid = {"cell_size": 1, "cells": 1, "crs": "", "transform": [], "width": 1, "height": 1}
    area = StudyArea.objects.create(name=f"Around {name}", boundary=shape, **grid)
    return Region.objects.create(area=area, name=name, boundary=shape)


def add_owl():
    return Taxon.objects.create(name="Strix lucida", key="strix", group="Birds", sensitive=True)


def seen_by(viewer):
    return {r.pk: (r.exact, r.shown_point.coords) for r in observations_for(viewer)}


def test_scope_is_taxa_or_groups_within_regions(volunteer, expert, thistle):
    owl, west = add_owl(), add_region("West", -112, -111)
    reports = [submit(volunteer, taxon, at) for taxon in (thistle, owl) for at in (WEST, EAST)]

    def covered(**scope):
        scope_set(expert=expert, **scope)
        return sorted(map(reports.index, review_queue(expert)))

    assert review_queue(expert).count() == 4
    assert covered(taxa=[thistle]) == [0, 1]
    assert covered(groups=["Birds"]) == [2, 3]
    assert covered(regions=[west]) == [0, 2]
    assert covered(taxa=[thistle], groups=["Birds"], regions=[west]) == [0, 2]
    assert covered() == [0, 1, 2, 3]


def test_out_of_scope_an_expert_is_one_of_the_public(volunteer, expert, manager, thistle):
    owl = add_owl()
    inside, outside, rejected = (submit(volunteer, owl, at) for at in (WEST, EAST, EAST))
    decide(manager, rejected, "rejected")
    submit(volunteer, thistle, EAST)
    for person in (expert, manager):
        scope_set(expert=person, regions=[add_region(person.name, -112, -111)])

    public = seen_by(AnonymousUser())
    assert public[outside.pk] == (False, (-110.5, 40.7))
    assert seen_by(expert) == public | {inside.pk: (True, WEST)}
    assert seen_by(manager) == seen_by(volunteer)
    assert seen_by(manager)[rejected.pk] == (True, EAST)
    with pytest.raises(PermissionDenied):
        decide(expert, outside)


def test_an_unidentified_report_reaches_the_experts_of_its_place(volunteer, expert, thistle):
    scope_set(expert=expert, taxa=[thistle], regions=[add_region("West", -112, -111)])
    here, _ = submit(volunteer, None, WEST), submit(volunteer, None, EAST)
    assert list(review_queue(expert)) == [here]


def test_losing_its_last_region_does_not_widen_a_scope(volunteer, expert, thistle):
    scope_set(expert=expert, regions=[add_region("West", -112, -111)])
    report = submit(volunteer, thistle, EAST)
    Observation.objects.update(private=True)
    Region.objects.all().delete()
    assert not review_queue(expert).exists()
    assert not observations_for(expert).get(pk=report.pk).exact


def test_a_scope_takes_in_members_and_subspecies(volunteer, expert, thistle):
    below = Taxon()
    below.set_name("Onopordum acanthium subsp. gautieri")
    below.save()
    group = Taxon.objects.create(name="Onopordum spp.", key="onopordum")
    group.members.add(thistle)
    reports = [submit(volunteer, taxon) for taxon in (thistle, below, add_owl())]
    for named, expected in [(group, reports[:2]), (thistle, reports[:2]), (below, reports[1:2])]:
        scope_set(expert=expert, taxa=[named])
        assert set(review_queue(expert)) == set(expected)
