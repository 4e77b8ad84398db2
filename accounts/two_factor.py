"""Taking away a second factor. allauth sets it up, and asks for it at every sign-in."""

from allauth.mfa.models import Authenticator
from django.db import transaction
from django.urls import reverse
from django.utils.translation import gettext as _

from accounts.audit import Change, audit
from accounts.models import User
from accounts.notices import notify
from fieldfare.errors import InputError


def has_two_factor(user: User) -> bool:
    return Authenticator.objects.filter(user=user, type=Authenticator.Type.TOTP).exists()


@transaction.atomic
def two_factor_remove(user: User) -> None:
    """Forget the authenticator app and the recovery codes, if there are any."""
    audit(Change.ROLE, user, {"two_factor": has_two_factor(user)}, {"two_factor": False})
    Authenticator.objects.filter(user=user).delete()


@transaction.atomic
def two_factor_reset(user: User) -> None:
    """Let someone who has lost their phone and their codes sign in by password, and tell them."""
    if not has_two_factor(user):
        raise InputError(_("%(email)s does not use two-factor sign-in.") % {"email": user.email})
    two_factor_remove(user)
    text = _(
        "Your two-factor sign-in was reset. Change your password to sign a lost phone out, "
        "then turn it on again."
    )
    notify(user, text, reverse("account"))
