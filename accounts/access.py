"""Role checks. A page needs a signed-in user unless it is marked `for_anyone`."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.models import AnonymousUser
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponseBase

from accounts.models import Role, User

Viewer = User | AnonymousUser
View = Callable[..., HttpResponseBase]


class SignedInRequest(HttpRequest):
    user: User


def has_role(viewer: Viewer, role: Role) -> bool:
    return isinstance(viewer, User) and viewer.has_role(role)


def require_role(viewer: Viewer, role: Role) -> None:
    if not has_role(viewer, role):
        raise PermissionDenied


def _only(role: Role) -> Callable[[View], View]:
    def decorate(view: View) -> View:
        @wraps(view)
        def checked(request: HttpRequest, **arguments: Any) -> HttpResponseBase:
            require_role(request.user, role)
            return view(request, **arguments)

        return checked

    return decorate


for_anyone = login_not_required
for_volunteers = _only(Role.VOLUNTEER)
for_experts = _only(Role.EXPERT)
for_managers = _only(Role.MANAGER)
