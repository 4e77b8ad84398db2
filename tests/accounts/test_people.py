import pytest
from django.test import Client

from accounts.models import User
from accounts.services import user_add, user_change, user_delete
from fieldfare.errors import InputError
from tests.support.site import PASSWORD, person


@pytest.fixture
def boss(manager):
    client = Client()
    client.force_login(manager)
    return client


def test_people_are_found_by_name_address_and_role(boss, volunteer, expert):
    for query in ("search=expert 1", "search=EXPERT1@", "role=expert"):
        assert list(boss.get(f"/manage/people/?with-{query}").context["page"]) == [expert]
        assert [row["id"] for row in boss.get(f"/api/people/?{query}").json()["results"]] == [
            expert.pk
        ]


def test_a_confirmed_person_keeps_their_password_when_promoted(boss):
    user = user_add(email="known@example.org", role="volunteer")
    user.set_password(PASSWORD)
    user.save()
    boss.post(f"/manage/people/{user.pk}/", {"role": "expert"})
    user.refresh_from_db()
    assert user.is_expert
    assert user.check_password(PASSWORD)


def test_an_unconfirmed_person_gets_a_higher_role_only_by_link(boss, client, volunteer):
    reply = boss.post(f"/manage/people/{volunteer.pk}/", {"role": "manager"})
    assert not User.objects.get(pk=volunteer.pk).has_usable_password()
    assert "token_fail" not in client.get(reply.context["link"], follow=True).context


def test_a_fresh_link_leaves_the_password_until_it_is_used(boss, client, volunteer):
    links = [
        boss.post(f"/manage/people/{volunteer.pk}/", {"new_link": ""}).context["link"],
        boss.post(f"/api/people/{volunteer.pk}/password-link/").json()["link"],
    ]
    assert User.objects.get(pk=volunteer.pk).check_password(PASSWORD)
    assert all(volunteer.email in client.get(link, follow=True).text for link in links)


def test_suspension_ends_sessions_and_can_be_lifted(boss, client, volunteer):
    client.force_login(volunteer)
    credentials = {"login": volunteer.email, "password": PASSWORD}
    boss.post(f"/manage/people/{volunteer.pk}/", {"role": "volunteer", "suspended": "on"})
    assert client.get("/my/account/").status_code == 302
    assert "suspended" in client.post("/accounts/login/", credentials, follow=True).text
    boss.patch(f"/api/people/{volunteer.pk}/", {"suspended": False}, "application/json")
    assert client.post("/accounts/login/", credentials).url == "/start/"


@pytest.mark.parametrize(
    "remove",
    [
        lambda user: user_change(user, role="expert"),
        lambda user: user_change(user, suspended=True),
        lambda user: user_add(email=user.email, role="volunteer"),
        user_delete,
    ],
)
def test_the_last_manager_cannot_be_removed(manager, remove):
    other = person("manager", 2)
    remove(other)
    with pytest.raises(InputError, match="needs a manager"):
        remove(manager)
    assert [user for user in User.objects.all() if user.is_manager] == [manager]


def test_the_page_and_the_api_say_why_the_last_manager_stays(boss, manager):
    assert "needs a manager" in boss.post(f"/manage/people/{manager.pk}/", {"role": "expert"}).text
    assert "needs a manager" in boss.delete(f"/api/people/{manager.pk}/").json()["detail"]


def test_inviting_a_member_again_changes_nothing(boss, expert):
    reply = boss.post("/api/people/", {"email": expert.email.upper(), "role": "volunteer"})
    assert "already has an account" in reply.json()["detail"]
    assert User.objects.get(pk=expert.pk).is_expert
