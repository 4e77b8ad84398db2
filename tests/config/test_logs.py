import io
import logging

import pytest
from django.db import IntegrityError, transaction

from accounts.tokens import token_create
from config.logs import Discreet, name_the_route
from occurrences.models import Observation
from tests.support.site import submit


@pytest.fixture
def log():
    handler = logging.StreamHandler(io.StringIO())
    handler.setFormatter(Discreet())
    handler.addFilter(name_the_route)
    logging.root.addHandler(handler)
    yield handler.stream.getvalue
    logging.root.removeHandler(handler)


def test_a_failed_request_is_logged_by_its_route_without_its_key(db, client, log, monkeypatch):
    key, client.raise_request_exception = "a-" + "secret", False
    assert client.get(f"/shared/{key}/").status_code == 404
    assert log() == ""
    monkeypatch.setattr("validation.frozen.views.get_object_or_404", lambda *_, **__: 1 / 0)
    assert client.get(f"/shared/{key}/?near={key}").status_code == 500
    assert "Internal Server Error: GET /shared/<slug:token>/" in log()
    assert "ZeroDivisionError" in log()
    assert key not in log()


def test_an_error_gives_away_no_place_or_token(volunteer, thistle, log):
    report = submit(volunteer, thistle, (-111.87654, 40.76543), private=True, notes="By\n\nthe oak")
    secret = token_create(user=volunteer, name="A script")
    try:
        with transaction.atomic():
            Observation.objects.update(finding=None)
    except IntegrityError:
        point = report.point
        logging.exception(
            "%s %s %s smtp://me:%s@mail 127.0.0.1", point, point.hex, secret, "hunter2"
        )
    assert "violates not-null constraint" in log()
    assert "127.0.0.1" in log()
    for private in ("111.87", "40.76", "01010000", secret, "hunter2", "oak"):
        assert private not in log()
