"""Every route, as every role. A route with no rule in tests/routes fails."""

import pytest
from django.urls import URLResolver, get_resolver

from tests.support.routes import RANKS
from tests.support.site import person


def route_names(patterns):
    for pattern in patterns:
        if isinstance(pattern, URLResolver):
            yield from route_names(pattern.url_patterns)
        else:
            yield pattern.name


def test_every_route_has_a_rule(rules_for):
    assert set(route_names(get_resolver().url_patterns)) == {rule.name for rule in rules_for(None)}


@pytest.mark.parametrize("role", RANKS)
def test_each_role_gets_only_its_routes(client, rules_for, role):
    viewer = None if role == "visitor" else person(role)
    if viewer:
        client.force_login(viewer)
    for rule in rules_for(viewer):
        for send in [client.get] if rule.allows(role) else [client.get, client.post]:
            reply = send(rule.url)
            is_sent_to_sign_in = reply.get("Location", "").startswith("/accounts/login/")
            is_refused = reply.status_code in (401, 403) or is_sent_to_sign_in
            assert is_refused != rule.allows(role) or rule.always_redirects, (rule, reply)
            assert reply.status_code != 404, rule


def test_a_visitor_cannot_report_through_the_api(db, client):
    assert client.post("/api/reports/").status_code in (401, 403)
