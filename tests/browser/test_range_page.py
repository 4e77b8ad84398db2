from playwright.sync_api import expect

from tests.support.site import decide, submit

SPAN_DRAWN = """async () => {
    const { mapIn } = await import("/static/js/map.js");
    let span;
    mapIn(document.querySelector("[data-map]")).eachLayer((layer) => {
        if (layer instanceof L.Polygon) span ??= layer.getBounds().getEast() - layer.getBounds().getWest();
    });
    return Math.round(span);
}"""  # noqa: E501


def test_an_expert_trims_a_range_that_crosses_the_antimeridian(
    open_page, volunteer, expert, thistle
):
    for place in [(179, -17), (-179, -17), (179, -15), (-170, -10)]:
        decide(expert, stray := submit(volunteer, thistle, place))
    page = open_page(expert)
    page.goto(f"/explore/species/{thistle.pk}/")
    page.get_by_role("link", name="Range", exact=True).click()
    expect(page.locator(".corner-number")).to_have_count(4)
    assert page.evaluate(SPAN_DRAWN) == 11

    corner = page.get_by_role("listitem").filter(has_text=f"Report {stray.pk}")
    corner.get_by_role("textbox").fill("Far out at sea")
    corner.get_by_role("button", name="Leave out").click()
    expect(page.locator(".corner-number")).to_have_count(3)
    assert page.evaluate(SPAN_DRAWN) == 2

    page.get_by_role("button", name="Put back").click()
    expect(page.locator(".corner-number")).to_have_count(4)
