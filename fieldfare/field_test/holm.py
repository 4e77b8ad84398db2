"""Holm's adjustment, for testing many maps at once."""


def holm(p_values: dict[int, float | None]) -> dict[int, float]:
    """Return the adjusted p-values, by the same keys. A test that was not made does not count."""
    made = sorted((p, key) for key, p in p_values.items() if p is not None)
    adjusted, highest = {}, 0.0
    for rank, (p, key) in enumerate(made):
        highest = adjusted[key] = max(highest, min(1.0, (len(made) - rank) * p))
    return adjusted
