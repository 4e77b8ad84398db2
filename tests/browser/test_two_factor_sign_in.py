from playwright.sync_api import expect

from tests.browser.test_accessibility import faults_of
from tests.support.browser import PHONE
from tests.support.codes import code_for
from tests.support.site import PASSWORD


def test_a_volunteer_turns_it_on_and_signs_in_with_a_code(open_page, volunteer):
    page = open_page(volunteer, PHONE, service_workers="block")

    def send(button, **fields):
        for name, text in fields.items():
            page.locator(f"[name={name}]").fill(text)
        with page.expect_navigation():
            page.get_by_role("button", name=button).click()

    page.goto("/my/account/")
    page.get_by_role("link", name="Two-factor sign-in").click()
    page.get_by_role("link", name="Turn it on").click()
    send("Continue", password=PASSWORD)
    key = page.locator("#key").inner_text()
    assert not faults_of(page)
    send("Turn it on", code=code_for(key))
    expect(page.locator(".codes li")).to_have_count(10)
    assert not faults_of(page)

    page.goto("/my/account/")
    send("Sign out")
    page.goto("/my/account/two-factor/")
    send("Sign in", login=volunteer.email, password=PASSWORD)
    send("Sign in", code="1")
    expect(page.get_by_text("This code is wrong")).to_be_visible()
    assert not faults_of(page)
    send("Sign in", code=code_for(key))
    expect(page.get_by_text("10 codes are left")).to_be_visible()
