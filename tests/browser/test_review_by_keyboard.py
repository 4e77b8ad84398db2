from collections import Counter
from datetime import date

from playwright.sync_api import expect

from occurrences.models import Observation, Taxon
from occurrences.taxa import taxa_ensure
from tests.support.site import decide, person, submit


def showing(page, report):
    expect(page.get_by_role("link", name=f"Report {report.pk}", exact=True)).to_be_visible()
    page.wait_for_load_state()


def add_reports(observer, taxon, count):
    return [submit(observer, taxon, day=date(2026, 6, day + 1)) for day in range(count)]


def test_an_expert_clears_twenty_reports_with_the_keyboard(open_page, volunteer, expert, thistle):
    taxa_ensure([("Carduus nutans", "Musk thistle", "")])
    reports = add_reports(volunteer, thistle, 20)
    page = open_page(expert)
    page.wait_for_load_state()
    keys = page.keyboard

    def press(key, report):
        showing(page, report)
        keys.press(key)

    keys.press("s")
    press("r", reports[0])
    press("u", reports[1])
    press("v", reports[0])
    press("s", reports[1])
    press("c", reports[2])
    keys.type("A garden variety")
    keys.press("Escape")
    keys.press("r")
    press("i", reports[3])
    keys.type("musk thisle\n")
    press("a", reports[4])
    keys.type("Were the stems winged?\n")
    for report in reports[5:]:
        press("v", report)
    expect(page.get_by_text("1 report is waiting")).to_be_visible()
    page.wait_for_load_state()
    keys.press("s")
    press("v", reports[1])
    expect(page.get_by_text("Nothing is waiting")).to_be_visible()

    statuses = Counter(Observation.objects.values_list("status", flat=True))
    assert statuses == {"verified": 18, "rejected": 1, "unverified": 1}
    assert reports[2].reviews.get().comment == "A garden variety"
    assert Taxon.objects.get(observation=reports[3]).name == "Carduus nutans"
    assert reports[4].reviews.get().comment == "Were the stems winged?"


def test_a_refused_decision_stays_on_the_screen(open_page, volunteer, expert, thistle):
    first, second = add_reports(volunteer, thistle, 2)
    page = open_page(expert)
    page.goto(f"/review/{first.pk}/")
    decide(person("expert", 2), first, "rejected")
    page.keyboard.press("v")
    showing(page, second)
    expect(page.get_by_role("alert")).to_contain_text("Expert 2 has already reviewed")
    assert Observation.objects.get(pk=first.pk).status == "rejected"
