from urllib.parse import urlsplit

from fieldfare.errors import InputError


def site_address(given: str) -> str:
    """Return the public address in one spelling, so that a slip cannot turn off secure cookies."""
    parts = urlsplit(given.strip())
    if parts.scheme not in ("http", "https") or not parts.hostname or parts.path.strip("/"):
        raise InputError(
            f"FIELDFARE_URL is {given!r}. Give a scheme and a host with no path, "
            "such as https://species.example.org."
        )
    return f"{parts.scheme}://{parts.netloc.lower()}"
