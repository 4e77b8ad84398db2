import re
from urllib.parse import urlsplit

import pytest
from django.test import Client

from accounts.models import User
from accounts.terms import has_agreed
from accounts.tokens import token_create
from fieldfare.errors import InputError
from tests.support.site import PASSWORD, command

NEWCOMER = {"name": "Observer 1", "password1": PASSWORD, "agrees": "on"}


def sign_up(client, email="new@example.org", **more):
    return client.post("/accounts/signup/", {"email": email, **NEWCOMER, **more}, follow=True)


def link_in(text):
    return re.search(r"http://127\.0\.0\.1:8000(/accounts/[^\s<]+)", text)[1]


def use_link(client, link, **more):
    return client.post(client.get(link).url, NEWCOMER | more)


def is_signed_in(client):
    return client.get("/my/account/").status_code == 200


def test_signing_up_makes_a_volunteer_whatever_the_form_says(client):
    reply = sign_up(client, "New@Example.org", role="manager")
    user = User.objects.get()
    assert (user.email, user.role, str(user)) == ("new@example.org", "volunteer", "Observer 1")
    assert has_agreed(user)
    assert reply.request["PATH_INFO"] == "/my/reports/"


@pytest.mark.parametrize("fault", [{"agrees": ""}, {"name": "new@example.org"}])
def test_signing_up_needs_consent_and_a_name_that_is_no_address(client, fault):
    assert list(sign_up(client, **fault).context["form"].errors) == list(fault)
    assert not User.objects.exists()


def test_the_link_from_add_user_asks_for_consent_and_works_once(client):
    link = urlsplit(command("add_user", "Boss@Example.org", "--role", "manager")["link"]).path
    use_link(client, link, agrees="")
    assert not User.objects.get().has_usable_password()
    use_link(client, link)
    assert has_agreed(User.objects.get())
    assert client.get("/start/").url == "/manage/"
    client.logout()
    assert client.get(link, follow=True).context["token_fail"]
    client.post("/accounts/login/", {"login": "BOSS@example.org", "password": PASSWORD})
    assert is_signed_in(client)


def test_signing_up_under_anothers_address_does_not_win_their_role(client):
    sign_up(client, "boss@example.org")
    token_create(user=User.objects.get(), name="Kept for later")
    command("add_user", "boss@example.org", "--role", "manager")
    assert not is_signed_in(client)
    assert not User.objects.get().check_password(PASSWORD)
    assert not User.objects.get().tokens.exists()


def test_a_bad_address_is_named():
    with pytest.raises(InputError, match="not-an-address"):
        command("add_user", "not-an-address", "--role", "expert")


def test_with_mail_the_address_is_confirmed_before_the_first_sign_in(client, outbox):
    sign_up(client)
    assert not is_signed_in(client)
    client.post(link_in(outbox[0].body))
    assert is_signed_in(client)


def test_a_new_address_counts_once_it_is_confirmed(client, outbox):
    sign_up(client)
    client.post(link_in(outbox[0].body))
    client.post("/accounts/reauthenticate/", {"password": PASSWORD})
    reply = client.post(
        "/accounts/email/", {"email": "Next@example.org", "action_add": ""}, follow=True
    )
    assert "is not confirmed yet" in reply.text
    assert User.objects.get().email == "new@example.org"
    client.post(link_in(outbox[1].body))
    assert User.objects.get().email == "next@example.org"


def test_a_reset_sets_the_password_and_ends_the_tokens(client, outbox, volunteer):
    token_create(user=volunteer, name="A script")
    client.post("/accounts/password/reset/", {"email": volunteer.email})
    use_link(client, link_in(outbox[0].body), password1="another long password")
    assert User.objects.get().check_password("another long password")
    assert not volunteer.tokens.exists()


def test_a_password_can_be_changed(client, volunteer):
    client.force_login(volunteer)
    client.post(
        "/accounts/password/change/", {"oldpassword": PASSWORD, "password1": "a new phrase"}
    )
    assert User.objects.get().check_password("a new phrase")


def test_with_mail_no_form_tells_who_has_an_account(client, outbox, volunteer):
    for path in ("/accounts/password/reset/", "/accounts/signup/"):
        ends = {
            client.post(path, {"email": email, **NEWCOMER}).url
            for email in (volunteer.email, "nobody@example.org")
        }
        assert len(ends) == 1


@pytest.mark.parametrize(
    "path", ["password/reset", "password/reset/done", "email", "confirm-email"]
)
def test_with_no_mail_server_no_page_pretends_to_send(client, volunteer, mailoutbox, path):
    client.force_login(volunteer)
    reply = client.post(f"/accounts/{path}/", {"email": volunteer.email, "action_add": ""})
    assert "This site sends no e-mail" in reply.text
    assert not mailoutbox


def test_a_failed_e_mail_is_owned_up_to(client, mail_is_down):
    reply = sign_up(client)
    assert reply.status_code == 503
    assert "could not be sent" in reply.text


def invite(client, manager):
    client.force_login(manager)
    return client.post("/manage/people/", {"email": "guest@example.org", "role": "expert"})


def test_an_invitation_goes_by_mail(client, manager, outbox):
    assert "on its way" in invite(client, manager).text
    guest = Client()
    use_link(guest, link_in(outbox[0].body))
    account = guest.get("/api/account/").json()
    assert (account["role"], account["name"]) == ("expert", "Observer 1")


@pytest.mark.parametrize("has_server", [False, True])
def test_without_working_mail_the_manager_gets_the_link(client, manager, request, has_server):
    if has_server:
        request.getfixturevalue("mail_is_down")
    page = invite(client, manager).text
    assert "on its way" not in page
    guest = Client()
    use_link(guest, link_in(page))
    assert is_signed_in(guest)


def test_new_terms_are_shown_as_text_and_need_new_consent(client, manager):
    sign_up(client)
    member, boss = User.objects.get(role="volunteer"), Client()
    boss.force_login(manager)
    boss.post("/manage/people/terms/", {"text": "Be <b>kind</b>."})
    assert "Be &lt;b&gt;kind" in client.get("/terms/").text
    assert not has_agreed(member)
    assert member.notices.get().url == "/terms/"
    client.post("/terms/")
    member.refresh_from_db()
    assert has_agreed(member)
