from playwright.sync_api import expect

from tests.support.browser import PHONE
from tests.support.site import run_jobs
from validation.models.land import Property
from validation.models.surveys import Plan


def see_the_result(page):
    expect(page.get_by_role("progressbar")).to_be_visible()
    run_jobs()
    page.get_by_role("link", name="See the result").click()


def test_a_failing_verdict_leads_to_a_promoted_map_and_a_survey(
    open_page, island, volunteer, manager
):
    taxon = island.failing.taxon
    page = open_page(manager)
    row = page.get_by_role("row").filter(has_text=taxon.name)
    expect(row).to_contain_text("Below target")
    row.get_by_role("button", name="Retrain").click()
    see_the_result(page)
    page.get_by_role("button", name="Promote").click()
    page.goto(f"/manage/areas/{island.area.pk}/plans/")
    page.get_by_label("Species").select_option(label=taxon.label)
    page.get_by_label("Number of sites").fill("8")
    page.get_by_role("button", name="Make a plan").click()
    see_the_result(page)
    expect(page.get_by_text("0 of 8 sites searched")).to_be_visible()
    plan = Plan.objects.get(version__number=2)

    place = dict(zip(("longitude", "latitude"), plan.sites.first().point.coords, strict=True))
    phone = open_page(volunteer, PHONE, geolocation=place, permissions=["geolocation"])
    Plan.objects.update(opened_on=plan.opened_on.replace(year=2000))  # whatever the browser's day
    phone.get_by_role("link", name="Sites to search").click()
    phone.get_by_role("button", name="Use my location").click()
    phone.get_by_role("link", name=f"Report from site {plan.pk}-1").click()
    expect(phone.locator("[name=latitude]")).not_to_have_value("", timeout=30_000)
    phone.get_by_role("button", name="Send report").click()
    expect(phone.get_by_text("Awaiting review")).to_be_visible(timeout=30_000)
    page.reload()
    expect(page.get_by_text("1 of 8 sites searched")).to_be_visible()


def test_a_property_is_drawn_on_the_map(open_page, island, volunteer):
    page = open_page(volunteer)
    page.goto("/land/")
    page.locator(".leaflet-outlines-pane path").first.wait_for(state="attached")
    page.get_by_role("button", name="Draw its boundary").click()
    for x, y in [(250, 200), (420, 200), (420, 380), (250, 380)]:
        page.locator("[data-map]").click(position={"x": x, "y": y}, delay=100)
        page.wait_for_timeout(100)  # Leaflet.draw ignores a tap that follows another at once
    page.get_by_label("Name").fill("Home farm")
    page.get_by_role("button", name="Add the property").click()
    page.locator(".leaflet-habitat-pane img.leaflet-tile-loaded").first.wait_for()
    assert Property.objects.get(owner=volunteer).boundary.num_coords == 5
