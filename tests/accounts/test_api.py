from io import StringIO

import pytest
from django.core.management import call_command
from django.test import Client

from accounts.models import Token
from accounts.services import user_change
from accounts.tokens import token_create


def program(secret):
    return Client(enforce_csrf_checks=True, headers={"Authorization": f"Bearer {secret}"})


def test_a_token_is_shown_once_and_works_until_revoked(client, volunteer):
    client.force_login(volunteer)
    secret = client.post("/my/account/tokens/", {"name": "A script"}).context["secret"]
    assert secret not in client.get("/my/account/tokens/").text + str(Token.objects.values().get())
    assert program(secret).patch("/api/account/", {}, "application/json").status_code == 200
    client.post(f"/my/account/tokens/{Token.objects.get().pk}/revoke/")
    assert program(secret).get("/api/account/").status_code == 401


def test_a_suspended_persons_token_is_dead(volunteer):
    secret = token_create(user=volunteer, name="A script")
    user_change(volunteer, suspended=True)
    assert program(secret).get("/api/reports/").status_code == 401


def test_nobody_revokes_anothers_token(client, volunteer, manager):
    token_create(user=volunteer, name="A script")
    client.force_login(manager)
    client.post(f"/my/account/tokens/{Token.objects.get().pk}/revoke/")
    assert client.delete(f"/api/tokens/{Token.objects.get().pk}/").status_code == 404
    assert Token.objects.exists()


@pytest.mark.parametrize(("proxies", "last_status"), [(0, 429), (1, 200)])
def test_a_forwarded_address_counts_only_behind_a_proxy(client, settings, proxies, last_status):
    settings.API_VISITOR_RATE = 1
    if proxies:
        settings.REST_FRAMEWORK = settings.REST_FRAMEWORK | {"NUM_PROXIES": proxies}
    replies = [
        client.get("/api/reports/", headers={"X-Forwarded-For": forwarded})
        for forwarded in ("192.0.2.1", "192.0.2.9, 192.0.2.1", "192.0.2.2")
    ]
    assert [reply.status_code for reply in replies] == [200, 429, last_status]
    assert 0 < int(replies[1]["Retry-After"]) <= 60


def test_a_member_has_room_for_a_days_queue(client, volunteer, settings):
    settings.API_VISITOR_RATE = 1
    client.force_login(volunteer)
    assert {client.get("/api/account/").status_code for _ in range(200)} == {200}


def test_the_schema_is_valid_and_generates_without_warnings():
    schema = StringIO()
    call_command("spectacular", "--validate", "--fail-on-warn", stdout=schema)
    assert "scheme: bearer" in schema.getvalue()
