"""Every page in tests/routes, on a phone, as the lowest role that may open it."""

from axe_playwright_python.sync_playwright import Axe
from django.test import Client

from tests.support.browser import PHONE
from tests.support.routes import RANKS
from tests.support.site import person

WIDTH = PHONE["viewport"]["width"]


def faults_of(page):
    violations = Axe().run(page).response["violations"]
    faults = [
        f"{violation['id']}: {violation['nodes'][0]['html'][:120]}"
        for violation in violations
        if violation["impact"] in ("serious", "critical")
    ]
    if (width := page.evaluate("document.documentElement.scrollWidth")) > WIDTH:
        faults.append(f"scrolls sideways: {width} px")
    return faults


def test_no_page_has_a_serious_fault_or_scrolls_sideways(open_page, island, rules_for):
    people = {role: person(role) for role in RANKS[1:]}
    rules = rules_for(people["volunteer"])
    faults = {}
    for role in RANKS:
        client = Client()
        if user := people.get(role):
            client.force_login(user)
        page = open_page(user, PHONE, service_workers="block")
        for rule in (rule for rule in rules if rule.lowest_role == role):
            reply = client.get(rule.url)
            is_download = "attachment" in reply.get("Content-Disposition", "")
            if reply.status_code == 200 and not is_download and b"<html" in reply.getvalue()[:300]:
                page.goto(rule.url)
                if rule.name == "api-docs":  # a script draws it
                    page.locator(".opblock-tag").first.wait_for()
                faults[rule.name] = faults_of(page)

    assert {"home", "report_new", "review", "version"} <= faults.keys()
    found = [f"{name}: {fault}" for name in faults for fault in faults[name]]
    assert not found, "\n".join(found)
