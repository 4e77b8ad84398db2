"""Finding people. Show the results to managers alone: they hold e-mail addresses."""

import django_filters
from allauth.account.models import EmailAddress
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils.translation import gettext_lazy as _

from accounts.models import Role, User
from fieldfare.errors import InputError


def people() -> QuerySet[User]:
    confirmed = EmailAddress.objects.filter(
        user=OuterRef("pk"), email=OuterRef("email"), verified=True
    )
    return User.objects.filter(deleted_at=None).annotate(confirmed=Exists(confirmed))


def active_managers() -> QuerySet[User]:
    return User.objects.filter(role=Role.MANAGER, is_active=True).order_by("pk")


def person_with_address(email: str) -> User:
    if person := people().filter(email=email.strip().lower()).first():
        return person
    raise InputError(f"{email} has no account.")


class PeopleFilter(django_filters.FilterSet):
    search = django_filters.CharFilter(label=_("Name or address"), method="matching")
    role = django_filters.ChoiceFilter(label=_("Role"), choices=Role.choices, empty_label=_("Any"))

    def matching(self, found: QuerySet[User], field: str, text: str) -> QuerySet[User]:
        return found.filter(Q(name__icontains=text) | Q(email__icontains=text))
