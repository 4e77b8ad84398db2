import pytest
from django.db import IntegrityError, transaction

from accounts.models import AuditEntry
from accounts.services import user_change, user_delete
from accounts.terms import terms_replace
from accounts.tokens import token_create
from fieldfare.errors import InputError
from models_app.models import ModelVersion
from models_app.versions import version_publish
from occurrences.scopes import scope_set
from occurrences.taxa.editing import taxon_save
from tests.support.site import command
from validation.improving.policy import policy_set
from validation.terms.services import terms_set


def latest():
    entry = AuditEntry.objects.latest("pk")
    return entry.via, entry.actor, entry.before, entry.after


def test_a_role_change_is_put_down_to_whoever_made_it(client, manager, volunteer, monkeypatch):
    monkeypatch.setenv("SUDO_USER", "admin")
    secret = token_create(user=manager, name="A script")
    client.patch(
        f"/api/people/{volunteer.pk}/",
        {"role": "expert"},
        "application/json",
        headers={"Authorization": f"Bearer {secret}"},
    )
    assert latest() == ("api", manager, {"role": "volunteer"}, {"role": "expert"})

    client.force_login(manager)
    client.post(f"/manage/people/{volunteer.pk}/", {"role": "expert", "suspended": "on"})
    assert latest() == ("page", manager, {"account": "active"}, {"account": "suspended"})

    command("add_user", volunteer.email, "--role", "manager")
    assert latest() == ("command", None, {"role": "expert"}, {"role": "manager"})
    assert [row["login"] for row in client.get("/api/audit/").json()["results"]] == [
        "admin",
        "",
        "",
    ]


def test_no_change_and_a_refused_change_leave_no_entry(manager):
    user_change(manager, role="manager")
    with pytest.raises(InputError):
        user_change(manager, role="expert")
    assert not AuditEntry.objects.exists()


def test_settings_and_promotions_keep_their_values(island, client, manager, expert):
    terms_set(area=island.area, taxon=None, target=0.9)
    assert latest()[2:] == ({"target": None}, {"target": 0.9})
    policy_set(area=island.area, user=manager, promote=True)
    assert latest()[2:] == ({"promote": False}, {"promote": True})
    taxon = island.good.taxon
    scope_set(expert=expert, taxa=[taxon])
    assert latest()[2:] == ({"reviews species": "all"}, {"reviews species": taxon.name})
    for sensitive in (True, False):
        taxon_save(taxon, sensitive=sensitive)
        assert latest()[2:] == ({taxon.name: not sensitive}, {taxon.name: sensitive})
    terms_replace("<b>Be kind.</b>")
    assert latest()[3] == {"text": "<b>Be kind.</b>"}

    copy = ModelVersion.objects.get(pk=island.good.pk)
    copy.pk = None
    version_publish(version=copy, layers=[], report_ids=[])
    command("promote", island.area.name, "--taxon", taxon.name, "--version", 2)
    assert latest() == ("command", None, {"current version": 1}, {"current version": 2})

    client.force_login(manager)
    page = client.get("/manage/site/audit/").text
    assert "Current version" in page
    assert "&lt;b&gt;Be kind." in page
    assert "Current version" not in client.get("/manage/site/audit/?kind=role").text


def test_entries_outlive_an_account_without_its_name(client, manager, expert):
    name, email = expert.name, expert.email
    user_change(expert, role="volunteer")
    user_delete(expert)
    client.force_login(manager)
    for url in ("/manage/site/audit/", "/api/audit/"):
        page = client.get(url).text
        assert "A former member" in page
        assert name not in page and email not in page


def test_entries_cannot_be_changed_or_removed(expert):
    user_change(expert, suspended=True)
    for attempt in (AuditEntry.objects.all().delete, lambda: AuditEntry.objects.update(via="api")):
        with pytest.raises(IntegrityError, match="append-only"), transaction.atomic():
            attempt()
