from playwright.sync_api import expect

from occurrences.models import Observation
from tests.support.browser import PHONE
from tests.support.site import run_jobs
from validation.models import AccuracyReport


def test_three_roles_take_a_report_from_sighting_to_a_promoted_map(
    open_page, island, volunteer, expert, manager
):
    taxon, before = island.failing.taxon, island.failing.accuracy.figures

    page = open_page(volunteer, PHONE)
    page.get_by_role("link", name="Report a sighting").click()
    page.get_by_role("combobox", name="Species").fill(taxon.name)
    page.get_by_role("option", name=taxon.name).tap()
    page.locator(".leaflet-outlines-pane path").first.wait_for(state="attached")
    page.locator("[data-map]").tap()
    page.get_by_role("button", name="Send report").click()
    expect(page.get_by_text("Awaiting review")).to_be_visible()
    assert island.area.boundary.contains(Observation.objects.get(observer=volunteer).point)
    Observation.objects.filter(status="unverified", observer=None).update(withdrawn=True)

    reviewing = open_page(expert)
    reviewing.get_by_role("link", name=taxon.name).click()
    reviewing.get_by_role("button", name="Verify").click()
    expect(reviewing.get_by_text("Nothing is waiting")).to_be_visible()
    page.reload()
    expect(page.get_by_text("Verified", exact=True)).to_be_visible()

    after = AccuracyReport.objects.get(version=island.failing).figures
    assert after["reports"] == before["reports"] + 1
    page = open_page(manager)
    row = page.get_by_role("row").filter(has_text=taxon.name)
    expect(row).to_contain_text(f"{after['hits']} of {after['reports']}")
    expect(row).to_contain_text("Below target")
    row.get_by_role("button", name="Retrain").click()
    expect(page.get_by_role("progressbar")).to_be_visible()
    run_jobs()
    page.get_by_role("link", name="See the result").click()
    page.locator("img.leaflet-tile-loaded").first.wait_for()
    page.get_by_role("button", name="Promote").click()
    expect(page.get_by_text("version 2 is now the current map")).to_be_visible()
    assert island.failing.lineage().get(state="current").number == 2

    page.get_by_role("link", name="Version 1").click()
    page.get_by_role("button", name="Roll back").click()
    expect(page.get_by_text("version 1 is now the current map")).to_be_visible()
