"""The report form on a phone, with a signal and without."""

import re
from datetime import date
from pathlib import Path

import pytest
from django.contrib.sessions.models import Session
from playwright.sync_api import expect

from occurrences.models import Observation
from tests.support.browser import PHONE
from tests.support.photos import PLACE, camera_exif, photo_file
from tests.support.site import PASSWORD, person, submit

HERE = {"longitude": -111.5, "latitude": 40.5, "accuracy": 7.2}
HEIC = Path(__file__).parents[1] / "fieldfare" / "sideways.heic"
WAITING, SENT = "waiting to be sent", "Sent, thank you"


@pytest.fixture
def phone(open_page, volunteer, thistle):
    page = open_page(volunteer, PHONE, geolocation=HERE, permissions=["geolocation"])
    page.set_default_timeout(20_000)
    page.evaluate("navigator.serviceWorker.ready.then(() => null)")
    return page


def add_photo(page, content, name="photo.jpg"):
    upload = {"name": name, "mimeType": "application/octet-stream", "buffer": content}
    page.get_by_label("Add photos").set_input_files(upload)


def choose_thistle(page):
    page.get_by_role("combobox", name="Species").fill("scoth thsitle")
    page.get_by_role("option", name="Scotch thistle").tap()


def queue_report(page, photo=None):
    page.context.set_offline(True)
    page.goto("/reports/new/")
    expect(page.get_by_text("No signal?")).to_be_visible()
    if photo:
        add_photo(page, photo)
    choose_thistle(page)
    expect(page.get_by_label("Latitude")).not_to_have_value("")
    page.get_by_role("button", name="Send report").tap()
    expect(page.get_by_role("link", name="Report another")).to_be_visible()


def sign_in(page, user):
    page.goto("/accounts/login/")
    page.locator("[name=login]").fill(user.email)
    page.locator("[name=password]").fill(PASSWORD)
    page.get_by_role("button", name="Sign in").click()
    page.wait_for_url("**/my/reports/")


def queued(page):
    return page.evaluate("outbox.send().then(outbox.all).then((entries) => entries.length)")


def test_a_report_made_with_no_signal_survives_a_reload_and_arrives_once(phone, thistle):
    queue_report(phone, photo_file(size=(4000, 2000), exif=camera_exif(6)).read())
    phone.reload()
    expect(phone.get_by_text(WAITING)).to_be_visible()
    assert not Observation.objects.exists()

    # The first reply is lost on its way back, so the phone must send the report again.
    phone.evaluate("""() => {
        const real = fetch;
        self.fetch = async (url, init) => {
            const reply = await real(url, init);
            if (init?.method !== "POST") return reply;
            self.fetch = real;
            throw new TypeError("lost");
        };
    }""")
    phone.context.set_offline(False)
    assert [queued(phone), queued(phone)][-1] == 0
    report = Observation.objects.get()
    assert (report.taxon, report.first_day) == (thistle, date(2026, 3, 29))
    assert report.point.coords == pytest.approx(PLACE)
    assert list(report.photos.values_list("width", "height")) == [(1024, 2048)]


def test_queued_reports_wait_for_their_own_observer(phone, volunteer):
    for _ in range(2):
        queue_report(phone)
    Session.objects.all().delete()
    phone.context.set_offline(False)
    expect(phone.get_by_text("when their observer signs in")).to_be_visible()

    sign_in(phone, person("volunteer", 2))
    assert queued(phone) == 2
    expect(phone.get_by_text("Scotch thistle")).to_have_count(0)
    assert not Observation.objects.exists()

    Session.objects.all().delete()
    sign_in(phone, volunteer)
    expect(phone.get_by_text("Awaiting review")).to_have_count(2)
    stored = Observation.objects.values_list("observer", "accuracy_m")
    assert list(stored) == [(volunteer.pk, 8)] * 2


def test_a_refused_report_is_kept_until_it_is_fixed(phone):
    queue_report(phone, b"not a picture")
    phone.context.set_offline(False)
    phone.goto("/my/reports/")
    expect(phone.get_by_text("photo.jpg is not a readable")).to_be_visible()
    phone.get_by_role("link", name="Fix").tap()
    phone.get_by_role("button", name="Remove").tap()
    phone.get_by_role("button", name="Send report").tap()
    phone.wait_for_url("**/my/reports/")
    expect(phone.get_by_text(SENT)).to_be_visible()
    assert Observation.objects.get().point.coords == (-111.5, 40.5)
    assert queued(phone) == 0


def test_the_phone_keeps_nothing_private(phone, volunteer):
    phone.goto("/reports/new/")
    phone.context.clear_cookies()
    phone.goto("/")
    kept = phone.evaluate("""async () => {
        const stores = await Promise.all((await caches.keys()).map((name) => caches.open(name)));
        const replies = (await Promise.all(stores.map((store) => store.matchAll()))).flat();
        return (await Promise.all(replies.map((reply) => reply.text()))).join();
    }""")
    assert "Report a sighting" in kept
    private_marks = (volunteer.name, '/my/reports/">My', "/my/notices/")
    assert not any(mark in kept for mark in private_marks)
    phone.context.set_offline(True)
    phone.goto("/my/reports/")
    expect(phone.get_by_text("Sign in while you have a signal")).to_be_visible()


def test_a_photo_fills_the_form_but_never_overrules_the_observer(phone):
    latitude, day = phone.get_by_label("Latitude"), phone.get_by_label("Date")
    for content in [
        HEIC.read_bytes(),
        *(photo_file(kind, exif=camera_exif()).read() for kind in ("PNG", "WEBP")),
    ]:
        phone.goto("/reports/new/")
        add_photo(phone, content)
        expect(latitude).to_have_value(f"{PLACE[1]:.6f}")
        expect(day).to_have_value("2026-03-29")

    phone.get_by_text("Type coordinates").tap()
    latitude.fill("")
    add_photo(phone, photo_file(exif=camera_exif()).read())
    expect(phone.get_by_role("button", name="Remove")).to_have_count(2)
    expect(latitude).to_have_value("")

    # Where the observer is now is no guess at the place of another day's sighting.
    phone.goto("/reports/new/")
    expect(latitude).to_have_value("40.500000")
    day.fill("2026-03-29")
    expect(latitude).to_have_value("")


def test_a_guided_report_pinned_on_a_map_panned_round_the_world(phone, thistle):
    phone.goto(f"/reports/new/?taxon={thistle.pk}&prompt=map")
    expect(phone.get_by_role("combobox", name="Species")).to_have_value(thistle.label)
    phone.evaluate("""async () => {
        const { mapIn } = await import("/static/js/map.js");
        mapIn(document.querySelector("[data-map]")).fire("click", { latlng: L.latLng(-30, 474) });
    }""")
    phone.get_by_role("button", name="Send report").tap()
    phone.wait_for_url("**/my/reports/")
    report = Observation.objects.get()
    assert (report.point.coords, report.accuracy_m, report.prompt) == ((114, -30), None, "map")

    phone.goto(f"/reports/{report.pk}/edit/")
    expect(phone.get_by_role("combobox", name="Species")).to_have_value(thistle.label)
    phone.get_by_role("combobox", name="Species").fill("a hairy daisy")
    phone.get_by_role("option", name="Not sure").tap()
    add_photo(phone, photo_file(exif=camera_exif()).read())
    phone.get_by_role("button", name="Save changes").tap()
    expect(phone.get_by_text("Might be: a hairy daisy")).to_be_visible()
    report = Observation.objects.get()
    assert (report.taxon, report.point.coords, report.photos.count()) == (None, (114, -30), 1)


def test_the_species_search_puts_the_meant_name_first(phone):
    taxa = [
        [1, "Centaurea solstitialis", "Yellow star-thistle"],
        [2, "Centaurea stoebe", "Spotted knapweed", "Centaurea maculosa"],
        [3, "Isatis tinctoria", "Dyer’s woad"],
        [4, "Isoëtes lacustris", ""],
    ]
    meant = {"starthistle": 1, "centuarea sols": 1, "knap weed": 2, "maculosa": 2, "dyers": 3}
    meant |= {"woad dyer": 3, "isoetes": 4, "zebra": None, "(": None}
    found = phone.evaluate(
        """async ([taxa, texts]) => {
            const search = (await import("/static/js/name-search.js")).nameSearch(taxa);
            return Object.fromEntries(texts.map((text) => [text, search(text, 6)[0]?.[0] ?? null]));
        }""",
        [taxa, list(meant)],
    )
    assert found == meant


def test_a_revisit_with_no_signal_keeps_the_place_and_hides_it(phone, volunteer, thistle):
    phone.goto(submit(volunteer, thistle, PLACE, private=True).get_absolute_url())
    phone.context.set_offline(True)
    phone.get_by_role("link", name="Report a revisit").tap()
    expect(phone.get_by_role("combobox", name="Species")).to_have_value(re.compile("Scotch"))
    phone.get_by_label("Finding").select_option("treated")
    phone.get_by_role("button", name="Send report").tap()
    expect(phone.get_by_role("link", name="Report another")).to_be_visible()
    phone.context.set_offline(False)
    assert queued(phone) == 0
    revisit = Observation.objects.get(finding="treated")
    assert (revisit.taxon, revisit.point.coords, revisit.hidden) == (thistle, PLACE, True)
