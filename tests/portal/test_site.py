import io
from datetime import date

import pytest
from PIL import Image

from accounts.mail import mail_send
from config.demo.loop import add_island
from fieldfare.errors import InputError
from fieldfare.progress import silent
from occurrences.models import Observation
from occurrences.taxa import taxon_named
from portal.site.first_run import first_run
from portal.site.logo import logo_check
from tests.support.site import run_jobs

START = "/manage/site/start/"


def test_the_first_run_leads_to_a_map_that_later_reports_have_tested(client, manager, scenario):
    client.force_login(manager)
    assert client.get("/start/", follow=True).redirect_chain[-1][0] == START
    add_island(scenario, silent)
    assert "Go on to the next step" in client.get("/manage/jobs/").text

    run, cutoff = first_run(), client.get(START).context["form"].initial["until"]
    assert 0.2 < run.later_than(cutoff) / run.usable_count <= 0.26
    for until, fault in [("", "required"), ("2999-01-01", "later"), ("1900-01-01", "as early")]:
        assert fault in client.post(START, {"until": until}).context["form"].errors["until"][0]
    client.post(START, {"until": cutoff, "taxon": taxon_named(scenario.rare).pk})
    assert "Under way" in client.get(START).text
    assert run_jobs().state == "done"

    assert "See the accuracy report" in client.get(START).text
    (report,) = client.get(f"/api/areas/{run.area.pk}/accuracy/").json()["taxa"]
    assert report["reports"] > 0
    assert "Go on to the next step" not in client.get("/manage/jobs/").text

    day = date(2020, 1, 1)
    Observation.objects.update(first_day=day, last_day=day)
    assert first_run().suggested_cutoff() is None


def test_the_name_and_logo_reach_pages_mail_and_the_app(db, client, settings, tmp_path, mailoutbox):
    settings.SITE_NAME, settings.SITE_LOGO = "Weeds & <Co>", str(tmp_path / "logo.png")
    Image.new("RGB", (300, 100), "red").save(settings.SITE_LOGO)
    page = client.get("/").text
    assert "Weeds &amp; &lt;Co&gt;" in page
    assert "/app/icon-192.png" in page and "logo.svg" not in page
    assert "/app/icon-192.png" in client.get("/service-worker.js").text

    manifest = client.get("/app/manifest.json").json()
    assert manifest["name"] == "Weeds & <Co>"
    icon = Image.open(io.BytesIO(client.get(manifest["icons"][1]["src"]).content))
    assert icon.size == (512, 512)
    assert (icon.getpixel((256, 256)), icon.getpixel((256, 60))) == ((255, 0, 0), (255, 255, 255))

    mail_send("accounts/email/invitation", "a@example.org", {"inviter": "<i>", "link": "x"})
    (mail,) = mailoutbox
    assert mail.subject.startswith("[Weeds & <Co>]")
    assert f"{settings.SITE_URL}/app/icon-192.png" in mail.alternatives[0].content
    assert "<i>" not in mail.alternatives[0].content


def test_a_logo_that_is_no_picture_is_named_at_the_start(settings):
    settings.SITE_LOGO = __file__
    with pytest.raises(InputError, match="FIELDFARE_SITE_LOGO must name a PNG"):
        logo_check()
