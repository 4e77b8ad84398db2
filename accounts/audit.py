"""The audit trail: who changed a role, a setting or the map in use, and from what to what."""

import os
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse

from accounts.models import AuditEntry, User

Change, Via = AuditEntry.Change, AuditEntry.Via

# The person is looked up late, because the API learns whose token it is only inside the view.
_acting: ContextVar[tuple[str, Callable[[], object]]] = ContextVar(
    "acting", default=(Via.COMMAND, lambda: None)
)


@contextmanager
def acting(via: str, who: Callable[[], object] = lambda: None) -> Iterator[None]:
    """Say to whom the changes in the block are put down. Outside any, they are a command's."""
    token = _acting.set((via, who))
    try:
        yield
    finally:
        _acting.reset(token)


def note_who_acts(
    respond: Callable[[HttpRequest], HttpResponse],
) -> Callable[[HttpRequest], HttpResponse]:
    def middleware(request: HttpRequest) -> HttpResponse:
        with acting(
            Via.API if request.path.startswith("/api/") else Via.PAGE, lambda: request.user
        ):
            return respond(request)

    return middleware


def audit(
    kind: str, subject: str | User, before: Mapping[str, Any], after: Mapping[str, Any]
) -> None:
    """Record the values that differ, if any do. Call it in the transaction of the change.

    A person is kept by number alone, so that deleting an account erases its name here too.
    """
    changed = [name for name in {**before, **after} if before.get(name) != after.get(name)]
    if not changed:
        return
    via, who = _acting.get()
    actor = who()
    login = os.environ.get("SUDO_USER") or os.environ.get("LOGNAME", "")
    AuditEntry.objects.create(
        kind=kind,
        via=via,
        actor_id=actor.pk if isinstance(actor, User) else None,
        login=login if via == Via.COMMAND else "",
        before={name: before.get(name) for name in changed},
        after={name: after.get(name) for name in changed},
        **({"person": subject} if isinstance(subject, User) else {"subject": subject}),
    )


def audit_trail() -> QuerySet[AuditEntry]:
    return AuditEntry.objects.select_related("actor", "person").order_by("-id")
