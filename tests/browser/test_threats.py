import re

from playwright.sync_api import expect

from config.demo.threats import add_flora
from fieldfare.simulation.flora import simulate_flora
from tests.support.site import run_jobs


def test_a_manager_goes_from_uploading_assessments_to_one_taxons_explanation(
    open_page, manager, tmp_path
):
    add_flora(flora := simulate_flora(tmp_path, taxa=60))
    page = open_page(manager)

    def submit(button):
        page.get_by_role("button", name=button).click()
        expect(page.get_by_role("progressbar")).to_be_visible()
        assert run_jobs().state == "done"
        page.get_by_role("link", name="See the result").click()

    page.get_by_role("link", name="Threats").click()
    page.get_by_role("link", name="Import assessments").click()
    page.get_by_label("File of assessments").set_input_files(flora.assessments)
    submit("Import")
    page.get_by_role("link", name="Layers").click()
    page.get_by_label("Raster files").set_input_files(flora.layer)
    submit("Add")
    page.get_by_role("link", name="Train").click()
    page.get_by_label("published up to the year").fill("2020")
    page.get_by_text("More settings").click()
    page.get_by_label("Repeats").fill("1")
    submit("Train")
    expect(page.get_by_text("It is too early to judge")).to_be_visible()
    expect(page.get_by_role("rowheader", name="Random forest").first).to_be_visible()

    page.get_by_role("link", name="See the predictions").click()
    page.get_by_role("link", name="Map", exact=True).click()
    expect(page.locator("#most")).to_have_text(re.compile(r"^\d+$"))
    page.get_by_role("link", name="Assess next").click()
    page.get_by_role("rowheader").first.get_by_role("link").click()
    expect(page.get_by_text("Likely threatened", exact=True)).to_be_visible()
    expect(page.get_by_text("never a Red List assessment")).to_be_visible()
    expect(page.get_by_text("raises the probability").first).to_be_visible()
    expect(page.get_by_alt_text("SHAP plot")).not_to_have_js_property("naturalWidth", 0)
