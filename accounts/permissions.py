"""Role checks for the API. An endpoint needs a manager unless it names another of these."""

from rest_framework.permissions import SAFE_METHODS, BasePermission
from rest_framework.request import Request

from accounts.access import has_role
from accounts.models import Role


class IsVolunteer(BasePermission):
    role = Role.VOLUNTEER

    def has_permission(self, request: Request, view: object) -> bool:
        return has_role(request.user, self.role)


class IsExpert(IsVolunteer):
    role = Role.EXPERT


class IsManager(IsVolunteer):
    role = Role.MANAGER


class IsVolunteerOrReading(IsVolunteer):
    def has_permission(self, request: Request, view: object) -> bool:
        return request.method in SAFE_METHODS or super().has_permission(request, view)
