from models_app.models import ModelVersion
from tests.support.site import command, decide, places, submit
from validation.acting.alerts import alerts_send
from validation.signals import accuracy_changed


def told(manager):
    alerts_send()
    alerts = manager.notices.exclude(text__contains="criterion B")
    texts = list(alerts.order_by("pk").values_list("text", flat=True))
    manager.notices.all().delete()
    return texts


def test_an_import_gives_one_summary(island, manager):
    assert command("alerts")["sent"] > 10
    (summary,) = told(manager)
    assert summary.startswith("New alerts.")
    assert told(manager) == []


def test_each_piece_of_news_is_told_once(island, manager, volunteer, expert, thistle):
    told(manager)
    here, there = island.area.regions.all()[:2]
    first = submit(volunteer, thistle, here.boundary.point_on_surface.coords)
    hidden = submit(volunteer, thistle, there.boundary.point_on_surface.coords, private=True)
    miss = submit(volunteer, island.good.taxon, places(island.good, suitable=False)[0])
    assert told(manager) == []
    for report in (first, hidden):
        decide(expert, report)
    assert set(told(manager)) == {
        f"First verified report of {thistle.label} in {here}.",
        f"First verified report of {thistle.label} in a region of {island.area}.",
    }
    decide(expert, miss)
    assert "outside its suitable habitat" in told(manager)[-1]
    for decision in ("rejected", "verified"):
        for report in (first, miss):
            decide(expert, report, decision)
        assert told(manager) == []
    decide(expert, submit(volunteer, thistle, first.point.coords))
    assert told(manager) == []


def test_a_verdict_is_told_if_it_holds_and_is_not_a_repeat(island, manager):
    told(manager)
    accuracy = island.good.accuracy

    def become(verdict):
        before, accuracy.figures = accuracy.figures, accuracy.figures | {"verdict": verdict}
        accuracy.save()
        accuracy_changed.send(
            ModelVersion, version=island.good, before=before, after=accuracy.figures
        )

    become("too_few")
    become("below_target")
    (text,) = told(manager)
    assert text.endswith("is now: Below target.")
    become("inconclusive")
    assert len(told(manager)) == 1
    become("below_target")
    assert told(manager) == []
