from urllib.parse import urlsplit

import pytest

from accounts.models import User
from fieldfare.errors import InputError
from tests.support.site import PASSWORD, command

pytestmark = pytest.mark.django_db


def sign_up(client, email, **more):
    fields = {"email": email, "name": "Observer 1", "password1": PASSWORD, **more}
    return client.post("/accounts/signup/", fields, follow=True)


def test_signing_up_makes_a_volunteer_whatever_the_form_says(client):
    reply = sign_up(client, "New@Example.org", role="manager")
    user = User.objects.get()
    assert (user.email, user.role, str(user)) == ("new@example.org", "volunteer", "Observer 1")
    assert reply.request["PATH_INFO"] == "/my/reports/"


def test_the_link_from_add_user_sets_the_password_once(client):
    link = urlsplit(command("add_user", "Boss@Example.org", "--role", "manager")["link"]).path
    assert not User.objects.get().has_usable_password()
    form = client.get(link).url
    client.post(form, {"password1": PASSWORD, "password2": PASSWORD})
    client.post("/accounts/login/", {"login": "BOSS@example.org", "password": PASSWORD})
    assert client.get("/start/").url == "/manage/"
    client.logout()
    assert client.get(link, follow=True).context["token_fail"]


def test_signing_up_under_anothers_address_does_not_win_their_role(client):
    sign_up(client, "boss@example.org")
    command("add_user", "boss@example.org", "--role", "manager")
    assert client.get("/manage/").url.startswith("/accounts/login/")
    assert not User.objects.get().check_password(PASSWORD)


def test_a_bad_address_is_named():
    with pytest.raises(InputError, match="not-an-address"):
        command("add_user", "not-an-address", "--role", "expert")


def test_a_manager_sets_others_roles_but_not_their_own(client, manager, volunteer):
    client.force_login(manager)
    for user in (volunteer, manager):
        client.post("/manage/people/", {"email": user.email, "role": "expert"})
        user.refresh_from_db()
    assert (volunteer.role, manager.role) == ("expert", "manager")
