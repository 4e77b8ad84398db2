import pytest

from fieldfare.errors import InputError
from occurrences.models import Observation, Taxon
from tests.occurrences.imports.files import FALSE_POINT, as_table, full, stored
from tests.support.site import LATER, command, decide, places
from validation.models import AccuracyReport, Score


def undo(tally):
    done = command("undo_import", tally["id"])
    return [done[name] for name in ("removed", "restored", "kept_reviewed", "kept_changed")]


def test_undo_removes_what_was_created_with_the_names_that_only_it_used(load, thistle):
    tally = load(f"taxon,lon,lat\n{thistle.name},8.5,46.5\nAus bus,8.6,46.5\n")
    assert undo(tally) == [2, 0, 0, 0]
    assert (stored(), list(Taxon.objects.all())) == ([], [thistle])
    assert command("list_imports")["imports"][0]["undone"]
    with pytest.raises(InputError, match="already been undone"):
        undo(tally)


@pytest.mark.parametrize(
    ("later", "revision"),
    [
        (full((-111.6, 40.6), scientific_name="Aus cus", positional_accuracy="", license=""), 3),
        (full(FALSE_POINT, quality_grade="casual"), 1),
        (full(("", "")), 1),
    ],
    ids=["corrected", "obscured", "withheld"],
)
def test_undo_restores_what_was_updated(load, later, revision):
    load(full())
    (before,) = stored()
    assert undo(load(later)) == [0, 1, 0, 0]
    assert stored() == [before | {"revision": revision}]
    assert load(full())["unchanged"] == 1


def test_undo_keeps_what_was_reviewed_here(load, expert):
    first, second = load(full(id=1)), load(full(id=2))
    third = load(full(id=2, description="Changed"))
    for report in Observation.objects.all():
        decide(expert, report)
    before = stored()
    assert [undo(third), undo(second), undo(first)] == [[0, 0, 1, 0], [0, 0, 0, 1], [0, 0, 1, 0]]
    assert stored() == before


def test_what_a_later_import_changed_comes_free_when_that_is_undone(load):
    first, second = load(full()), load(full(description="Changed"))
    assert [undo(first), undo(second), undo(first)] == [[0, 0, 0, 1], [0, 1, 0, 0], [1, 0, 0, 0]]
    assert stored() == []


def test_undo_leaves_scores_and_accuracy_as_they_were(island, load):
    def state():
        scores = Score.objects.order_by("version", "observation").values()
        return list(scores), AccuracyReport.objects.get(version=island.good).figures

    def file(*points):
        name = island.good.taxon.name
        return as_table(
            *(
                {"id": n, "taxon": name, "lon": x, "lat": y, "date": LATER}
                for n, (x, y) in enumerate(points)
            )
        )

    hits, misses = (places(island.good, suitable=suitable)[:3] for suitable in (True, False))
    at_first = state()
    first = load(file(*hits[:2]), "--verified", "--dataset", "survey")
    between = state()
    second = load(file(*misses), "--verified", "--dataset", "survey")
    assert at_first[1] != between[1] != state()[1]
    assert (undo(second), state()) == ([1, 2, 0, 0], between)
    assert (undo(first), state()) == ([2, 0, 0, 0], at_first)
