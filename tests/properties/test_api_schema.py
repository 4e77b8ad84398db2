"""Schemathesis makes right and wrong requests for each operation. None may be a server error.

No worker runs, so a sync or a download is only queued. Each request is rolled back.
"""

import logging
import re
import traceback
from urllib.parse import urlsplit

import requests
import schemathesis
from django.db import connection, transaction
from hypothesis import Phase, given, strategies
from hypothesis.errors import Unsatisfiable
from schemathesis import GenerationMode

from accounts.tokens import token_create
from tests.support.examples import seeded

SITE = "http://testserver"


def cases_for(operation, addresses, known):
    """Return requests, most of them about things that exist, so that they get past the lookups."""
    pattern = re.sub(r"\\{(\w+)\\}", r"(?P<\1>[^/]+)", re.escape(operation.path))
    matches = filter(None, (re.fullmatch(pattern, address) for address in addresses))
    real = next(match for match in matches if match.groupdict().get("id", "0").isdigit())
    found = {}

    @seeded(2, phases=[Phase.generate])
    @given(strategies.data())
    def collect(data):
        case = data.draw(operation.as_strategy(mode))
        if not data.draw(strategies.sampled_from([False, False, False, True])):
            case.path_parameters = real.groupdict()
            for values in (case.body, case.query):
                if isinstance(values, dict):
                    values.update({name: known[name] for name in known.keys() & values})
        options = case.as_transport_kwargs(base_url=SITE)
        request = requests.Request(**options).prepare()
        found[request.url, request.body] = request

    for mode in GenerationMode:  # noqa: B007
        try:
            collect()
        except Unsatisfiable:  # an operation without inputs has no wrong request
            assert found, operation.label
    return list(found.values())


def status_of(client, request, headers):
    address = urlsplit(request.url)
    with transaction.atomic():
        reply = client.generic(
            request.method,
            f"{address.path}?{address.query}",
            request.body or b"",
            request.headers.get("Content-Type", ""),
            headers=headers,
        )
        reply.getvalue()
        if not transaction.get_rollback():
            connection.check_constraints()  # as a commit would
        transaction.set_rollback(True)
    return reply.status_code


def test_no_request_is_a_server_error(
    client, settings, island, manager, rules_for, tripwire, caplog
):
    caplog.set_level(logging.CRITICAL, "django.request")
    settings.INATURALIST_API = settings.GBIF_API = settings.LAYER_CATALOGUE_URL = tripwire.url
    addresses = [rule.url for rule in rules_for(manager)]
    known = {"area": island.area.pk, "taxon": island.good.taxon.pk, "version": island.good.pk}
    schema = schemathesis.openapi.from_dict(client.get("/api/schema/?format=json").json())
    schema.config.generation.update(with_security_parameters=False)
    bearer = {"Authorization": f"Bearer {token_create(user=manager, name='Schemathesis')}"}
    statuses, faults = [], {}
    operations = [result.ok() for result in schema.get_all_operations()]
    # Deletions come last, because a rollback does not bring files back.
    for operation in sorted(operations, key=lambda operation: operation.method == "delete"):
        cases = cases_for(operation, addresses, known)
        for headers in (bearer, {}):
            for request in cases:
                try:
                    statuses.append(status := status_of(client, request, headers))
                except Exception as error:
                    trace = "".join(traceback.format_exception(error, limit=-4, chain=False))
                    example = f"{request.url} {request.body!r:.400}\n{trace}"
                    faults.setdefault(f"{operation.label} {type(error).__name__}", example)
                else:
                    if status == 403 and not headers:  # before any of the request was read
                        break

    print(f"{len(statuses)} replies, {sum(status < 300 for status in statuses)} successes")
    assert not faults, "\n".join(f"{name}\n{example}" for name, example in faults.items())
    assert {200, 201, 202, 204, 400, 403, 404} <= set(statuses)
    assert max(statuses) < 500
    assert not tripwire.touched()
