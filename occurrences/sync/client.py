"""Requests to a service: one at a time, at its pace, and patient when it is busy."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, datetime
from time import monotonic, sleep
from typing import Any

import httpx2
from django.conf import settings
from django.core.cache import cache

from fieldfare.errors import FieldfareError

SECONDS_BETWEEN_REQUESTS = 1.0
# iNaturalist asks for fewer than 10,000.
REQUESTS_PER_DAY = 9000
BACK_OFF_SECONDS = (5, 15, 45, 135)
LONGEST_WAIT_SECONDS = 600
TIMEOUT_SECONDS = 60
DAY_SECONDS = 24 * 3600


class ServiceError(FieldfareError):
    """A service cannot be used just now."""


@dataclass
class Client:
    name: str
    http: httpx2.Client
    # Called every second of a wait. It may raise CancelledError.
    on_wait: Callable[[], None]
    next_request_at: float = 0

    def get(self, path: str, **parameters: Any) -> dict[str, Any]:
        given = {name: value for name, value in parameters.items() if value is not None}
        for back_off in (*BACK_OFF_SECONDS, None):
            self._take_turn()
            asked_wait = ""
            try:
                reply = self.http.get(path, params=given)
            except httpx2.RequestError as error:
                trouble = f"cannot be reached ({error})"
            else:
                if reply.is_success:
                    return reply.json()
                trouble = f"answered {reply.status_code} {reply.reason_phrase}"
                if (
                    reply.status_code != httpx2.codes.TOO_MANY_REQUESTS
                    and not reply.is_server_error
                ):
                    break
                asked_wait = reply.headers.get("Retry-After", "")
            wait = int(asked_wait) if asked_wait.isdecimal() else 0
            if back_off is None or wait > LONGEST_WAIT_SECONDS:
                break
            self.next_request_at = monotonic() + max(back_off, wait)
        raise ServiceError(f"{self.name} {trouble}.")

    def _take_turn(self) -> None:
        self.on_wait()
        while (remaining := self.next_request_at - monotonic()) > 0:
            sleep(min(remaining, 1))
            self.on_wait()
        self.next_request_at = monotonic() + SECONDS_BETWEEN_REQUESTS
        today = f"requests:{self.name}:{datetime.now(UTC).date()}"
        made = cache.get(today, 0)
        if made >= REQUESTS_PER_DAY:
            raise ServiceError(f"{self.name} has had today's {REQUESTS_PER_DAY:,} requests.")
        cache.set(today, made + 1, DAY_SECONDS)


def connect(address: str) -> httpx2.Client:
    agent = f"Fieldfare ({settings.SITE_URL})"
    return httpx2.Client(base_url=address, headers={"User-Agent": agent}, timeout=TIMEOUT_SECONDS)
