"""Seeded examples for the property tests. FIELDFARE_TEST_DEPTH multiplies their number."""

import os

from hypothesis import HealthCheck, settings

DEPTH = int(os.environ.get("FIELDFARE_TEST_DEPTH", "1"))


def seeded(examples=50, **more):
    return settings(
        max_examples=examples * DEPTH,
        derandomize=True,
        database=None,
        deadline=None,
        suppress_health_check=list(HealthCheck),
        **more,
    )
