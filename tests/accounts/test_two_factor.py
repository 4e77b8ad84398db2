from urllib.parse import urlsplit

import pytest
from allauth.account.models import EmailAddress
from allauth.mfa.recovery_codes.internal.auth import RecoveryCodes
from allauth.mfa.totp.internal.auth import TOTP, generate_totp_secret
from django.db import connection
from django.test import Client

from accounts.models import AuditEntry
from accounts.services import password_link
from accounts.two_factor import has_two_factor
from fieldfare.errors import InputError
from tests.accounts.test_getting_in import is_signed_in, link_in, use_link
from tests.support.codes import code_for
from tests.support.site import PASSWORD, command


@pytest.fixture
def key(volunteer):
    TOTP.activate(volunteer, secret := generate_totp_secret())
    return secret


def sign_in(user, code=None, password=PASSWORD, **request):
    client = Client(**request)
    client.post("/accounts/login/", {"login": user.email, "password": password})
    if code:
        client.post("/accounts/code/", {"code": code})
    return client


def test_signing_in_takes_a_fresh_code_once(volunteer, key):
    waiting = sign_in(volunteer)
    assert waiting.post("/accounts/code/", {}).url == "/accounts/code/"
    assert not is_signed_in(waiting)
    assert waiting.get("/api/account/").status_code == 403
    assert not is_signed_in(sign_in(volunteer, code_for(key, seconds_ago=120)))
    code = code_for(key)
    assert [is_signed_in(sign_in(volunteer, code)) for _ in range(2)] == [True, False]


def test_a_recovery_code_works_once(volunteer, key):
    code = RecoveryCodes.activate(volunteer).get_unused_codes()[3]
    assert [is_signed_in(sign_in(volunteer, code)) for _ in range(2)] == [True, False]


@pytest.mark.parametrize("by_mail", [False, True])
def test_a_password_link_does_not_get_round_the_code(client, volunteer, key, request, by_mail):
    link = urlsplit(password_link(volunteer)).path
    if by_mail:
        EmailAddress.objects.filter(user=volunteer).update(verified=True)
        outbox = request.getfixturevalue("outbox")
        client.post("/accounts/password/reset/", {"email": volunteer.email})
        link = link_in(outbox[0].body)
    assert use_link(client, link).url == "/accounts/code/"
    assert not is_signed_in(client)
    client.post("/accounts/code/", {"code": code_for(key)})
    assert is_signed_in(client)


@pytest.mark.parametrize("guess", [{"password": "a wrong one"}, {"code": "0000000"}])
def test_wrong_tries_count_by_account_in_the_database(volunteer, key, guess):
    for number in range(5):
        sign_in(volunteer, **guess, REMOTE_ADDR=f"192.0.2.{number}")
    assert not is_signed_in(sign_in(volunteer, code_for(key)))
    # No process remembers them for itself.
    with connection.cursor() as cursor:
        cursor.execute("DELETE FROM cache")
    assert is_signed_in(sign_in(volunteer, code_for(key)))


def test_a_manager_resets_a_lost_one_on_the_record(client, volunteer, manager, key):
    client.force_login(manager)
    assert "Reset two-factor" in client.get(f"/manage/people/{volunteer.pk}/").text
    client.post(f"/manage/people/{volunteer.pk}/two-factor/reset/")
    assert is_signed_in(sign_in(volunteer))
    entry = AuditEntry.objects.get()
    assert (entry.actor, entry.person) == (manager, volunteer)
    assert entry.changes() == [("two factor", True, False)]
    assert "was reset" in volunteer.notices.get().text


def test_a_manager_needs_their_password_to_end_their_own(client, manager):
    TOTP.activate(manager, generate_totp_secret())
    client.force_login(manager)
    reply = client.post(f"/manage/people/{manager.pk}/two-factor/reset/", follow=True)
    assert reply.request["PATH_INFO"] == "/accounts/reauthenticate/"
    assert has_two_factor(manager)


def test_the_password_turns_it_off(volunteer, key):
    client = sign_in(volunteer, code_for(key))
    client.post("/accounts/reauthenticate/", {"password": PASSWORD})
    assert "It is off" in client.post("/my/account/two-factor/off/", follow=True).text
    assert is_signed_in(sign_in(volunteer))


def test_the_administrator_resets_one_by_command(volunteer, key):
    command("reset_two_factor", volunteer.email.upper())
    assert is_signed_in(sign_in(volunteer))
    assert AuditEntry.objects.get().via == "command"
    for email, cause in ((volunteer.email, "does not use"), ("x@example.org", "has no account")):
        with pytest.raises(InputError, match=cause):
            command("reset_two_factor", email)


def test_one_set_up_under_anothers_address_does_not_lock_them_out(client, volunteer, key):
    use_link(
        client, urlsplit(command("add_user", volunteer.email, "--role", "expert")["link"]).path
    )
    assert is_signed_in(client)
    assert AuditEntry.objects.filter(after={"two_factor": False}).exists()
