"""Who may use each route. Each module in tests/routes gives the rules of one feature."""

import pkgutil
from dataclasses import dataclass, field
from importlib import import_module
from pathlib import Path
from types import SimpleNamespace

import pytest
from django.urls import reverse

from tests.support.site import decide, person, submit

RANKS = ("visitor", "volunteer", "expert", "manager")


@dataclass
class Rule:
    name: str
    lowest_role: str
    arguments: dict = field(default_factory=dict)
    # allauth's steps send anyone who is not midway through them to the sign-in page.
    always_redirects: bool = False

    @property
    def url(self):
        return reverse(self.name, kwargs=self.arguments)

    def allows(self, role):
        return RANKS.index(role) >= RANKS.index(self.lowest_role)


def rules(lowest_role, names, **arguments):
    return [Rule(name, lowest_role, arguments) for name in names.split()]


@pytest.fixture
def rules_for(island):
    """Return every rule, with arguments that exist. `world.viewer` is who will ask, or None."""

    def collect(viewer):
        observer, manager = person("volunteer", 9), person("manager", 9)
        report = submit(observer, island.good.taxon)
        world = SimpleNamespace(
            island=island,
            viewer=viewer,
            observer=observer,
            manager=manager,
            report=report,
            review=decide(manager, report),
        )
        features = pkgutil.iter_modules([str(Path(__file__).parents[1] / "routes")])
        return [
            rule
            for feature in features
            for rule in import_module(f"tests.routes.{feature.name}").routes(world)
        ]

    return collect
