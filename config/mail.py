"""From a mail server's URL to Django's setting for it."""

from typing import Any

from environ import Env

_OPTIONS = {
    "EMAIL_HOST": "host",
    "EMAIL_PORT": "port",
    "EMAIL_HOST_USER": "username",
    "EMAIL_HOST_PASSWORD": "password",
    "EMAIL_USE_TLS": "use_tls",
    "EMAIL_USE_SSL": "use_ssl",
    "EMAIL_FILE_PATH": "file_path",
}
_TIMEOUT_SECONDS = 15


def mailer(url: str) -> dict[str, Any]:
    parts = Env.email_url_config(url or "dummymail://")
    options = {option: parts[part] for part, option in _OPTIONS.items() if parts.get(part)}
    if "host" in options:
        options["timeout"] = _TIMEOUT_SECONDS
    return {"BACKEND": parts["EMAIL_BACKEND"], "OPTIONS": options}
