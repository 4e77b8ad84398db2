import pytest

from config.content_security import page_policy
from occurrences.models import Observation
from tests.support.site import submit


def test_an_obscured_report_is_a_labelled_cell_even_with_no_outlines(open_page, volunteer, thistle):
    report = submit(volunteer, thistle, (-111.83, 40.77))
    Observation.objects.update(private=True)
    page = open_page(service_workers="block")
    page.route("**/outlines.json*", lambda route: route.abort())

    page.goto(report.get_absolute_url())

    page.locator(".map").get_by_text("Obscured: somewhere in this square").wait_for()
    shapes = page.evaluate("""async () => {
        const { mapIn } = await import("/static/js/map.js");
        const shapes = [];
        mapIn(document.querySelector("[data-map]")).eachLayer((layer) => {
            if (layer instanceof L.Path) shapes.push(layer.getBounds?.().toBBoxString() ?? "dot");
        });
        return shapes;
    }""")
    [cell] = shapes
    assert [float(side) for side in cell.split(",")] == pytest.approx([-112, 40.6, -111.8, 40.8])


def test_basemap_requests_carry_a_referer(open_page, live_server, settings):
    # Another origin, to which Django's referrer policy would send nothing.
    other_origin = live_server.url.replace("localhost", "127.0.0.1")
    settings.BASEMAP_URL = other_origin + "/basemap/{z}/{x}/{y}.png"
    settings.SECURE_CSP = page_policy(settings.BASEMAP_URL)
    page = open_page(service_workers="block")

    with page.expect_request("**/basemap/**") as tile:
        reply = page.goto("/")

    assert reply.headers["referrer-policy"] == "same-origin"
    assert tile.value.all_headers()["referer"] == f"{live_server.url}/"


def test_near_me_sends_only_a_rough_position(open_page):
    position = {"latitude": 40.76543, "longitude": -111.89123}
    page = open_page(geolocation=position, permissions=["geolocation"], service_workers="block")
    page.goto("/explore/near-me/")

    page.get_by_role("button", name="Use my location").click()

    page.wait_for_url("**/near-me/?latitude=40.77&longitude=-111.89")
    assert page.get_by_text("No map or report points to a species here yet").is_visible()
