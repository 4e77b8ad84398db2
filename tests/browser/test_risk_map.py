from playwright.sync_api import expect

from models_app.layers.services import layers_add
from models_app.versions import version_named
from occurrences.imports.services import records_import
from occurrences.models import Observation
from tests.support.browser import PHONE
from tests.support.site import places, run_jobs
from validation.models import AccuracyReport


def test_a_report_of_harm_tests_a_risk_map_that_is_then_retrained(
    open_page, island, volunteer, expert, manager
):
    area, predator = island.area, island.scenario.predator
    name = predator.species.name
    layers_add(area=area, files=predator.layers)
    records_import(path=predator.records)
    Observation.objects.filter(status="unverified").update(withdrawn=True)

    managing = open_page(manager)
    managing.get_by_role("link", name="Train", exact=True).click()
    managing.get_by_label(name).check()
    managing.get_by_label("Kind of map").select_option("risk")
    managing.get_by_label("Train on reports up to").fill(island.scenario.cutoff.isoformat())
    managing.get_by_role("button", name="Train").click()
    expect(managing.get_by_role("progressbar")).to_be_visible()
    run_jobs()
    version = version_named(area.name, name, kind="risk")
    before = version.accuracy.figures

    page = open_page(volunteer, PHONE)
    page.get_by_role("link", name="Report a sighting").click()
    page.get_by_role("combobox", name="Species").fill(name)
    page.get_by_role("option", name=name).tap()
    page.get_by_text("Type coordinates").tap()
    longitude, latitude = places(version, suitable=True)[0]
    page.get_by_label("Latitude").fill(str(latitude))
    page.get_by_label("Longitude").fill(str(longitude))
    page.get_by_text("Notes, harm and more").tap()
    page.get_by_label("It is doing harm here").check()
    page.get_by_role("button", name="Send report").click()
    expect(page.get_by_text("Awaiting review")).to_be_visible()

    reviewing = open_page(expert)
    reviewing.get_by_role("link", name=name).click()
    reviewing.get_by_role("button", name="Verify").click()
    expect(reviewing.get_by_text("Nothing is waiting")).to_be_visible()
    page.reload()
    expect(page.get_by_text("The risk map expected harm here.")).to_be_visible()

    after = AccuracyReport.objects.get(version=version).figures
    assert (after["hits"], after["reports"]) == (before["hits"] + 1, before["reports"] + 1)
    managing.goto(version.get_absolute_url())
    field = managing.locator("section").filter(has_text="In the field")
    expect(field).to_contain_text(f"{after['hits']} of {after['reports']} later reports of harm")
    expect(field).to_contain_text(f"χ² = {after['chi_square']:.1f}")
    expect(field).to_contain_text("Area at risk")
    expect(field).to_contain_text("sightings with no harm done")

    managing.get_by_role("button", name="Retrain").click()
    expect(managing.get_by_role("progressbar")).to_be_visible()
    run_jobs()
    managing.get_by_role("link", name="See the result").click()
    managing.get_by_role("button", name="Promote").click()
    expect(managing.get_by_text("risk map, version 2 is now the current map")).to_be_visible()
    trained_on = version_named(area.name, name).training_reports
    assert trained_on.filter(observation__observer=volunteer).exists()
    assert not trained_on.filter(observation__harm=False).exists()
