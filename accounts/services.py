"""Adding, changing and deleting people."""

from contextlib import suppress
from dataclasses import dataclass
from uuid import uuid4

from allauth.account.adapter import get_adapter
from allauth.account.forms import default_token_generator
from allauth.account.models import EmailAddress
from allauth.account.utils import user_pk_to_url_str
from django.conf import settings
from django.core.exceptions import ValidationError
from django.db import transaction
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.audit import Change, audit
from accounts.mail import MailError, mail_send
from accounts.models import Role, User
from accounts.people import active_managers
from accounts.signals import user_deleted
from accounts.two_factor import two_factor_remove
from fieldfare.errors import InputError


@dataclass(frozen=True)
class Invitation:
    person: User
    link: str
    mailed: bool


@transaction.atomic
def user_add(*, email: str, role: str, name: str = "") -> User:
    """Add a person whose address the caller vouches for, or set the role of one who exists."""
    email = email.strip().lower()
    user = User.objects.filter(email=email).first() or User(email=email)
    if role != Role.MANAGER:
        _keep_a_manager_besides(user)
    before = _standing(user)
    user.role = role
    user.name = name or user.name
    try:
        user.full_clean(exclude=["password"])
    except ValidationError as error:
        raise InputError(f"{email} cannot be added: {' '.join(error.messages)}") from error
    user.save()
    audit(Change.ROLE, user, before, _standing(user))
    _vouch_for(user)
    return user


def user_invite(*, email: str, role: str, inviter: User) -> Invitation:
    """Add a person, and e-mail them their link if that can be done."""
    if User.objects.filter(email=email.lower()).exists():
        raise InputError(_("%(email)s already has an account.") % {"email": email})
    person = user_add(email=email, role=role)
    link = password_link(person)
    if settings.SENDS_MAIL:
        with suppress(MailError):
            context = {"inviter": inviter, "link": link}
            mail_send("accounts/email/invitation", person.email, context)
            return Invitation(person, link, mailed=True)
    return Invitation(person, link, mailed=False)


@transaction.atomic
def user_change(user: User, *, role: str | None = None, suspended: bool | None = None) -> str:
    """Set a person's role or suspension. Return a password link if they now need one, or ""."""
    if suspended or role not in (None, Role.MANAGER):
        _keep_a_manager_besides(user)
    before = _standing(user)
    is_promoted = role and Role.values.index(role) > Role.values.index(user.role)
    if role:
        user.role = role
        user.save(update_fields=["role"])
    if suspended is not None:
        user.is_active = not suspended
        user.save(update_fields=["is_active"])
    audit(Change.ROLE, user, before, _standing(user))
    return password_link(user) if is_promoted and _vouch_for(user) else ""


def account_close(user: User, *, password: str) -> None:
    """Delete one's own account."""
    if not get_adapter().reauthenticate(user, password):
        raise InputError(_("The password is wrong."))
    user_delete(user)


@transaction.atomic
def user_delete(user: User) -> None:
    """Erase who a person was. An empty row stays, for their reports and reviews to point to."""
    _keep_a_manager_besides(user)
    audit(Change.ROLE, user, _standing(user), {"account": "deleted"})
    EmailAddress.objects.filter(user=user).delete()
    user.notices.all().delete()
    user.email, user.name, user.role = f"{uuid4().hex}@deleted.invalid", "", Role.VOLUNTEER
    user.is_active, user.last_login, user.deleted_at = False, None, timezone.now()
    _shut_out(user)
    user_deleted.send(User, user=user)


def password_link(user: User) -> str:
    """Return a link that sets the password. It works once, within three days."""
    key = {"uidb36": user_pk_to_url_str(user), "key": default_token_generator.make_token(user)}
    return settings.SITE_URL + reverse("account_reset_password_from_key", kwargs=key)


def _standing(user: User) -> dict[str, str]:
    """Return what is stored of a person's rights, and lock it for the rest of the transaction."""
    stored = User.objects.select_for_update(no_key=True).filter(pk=user.pk).first()
    if stored is None:
        return {}
    return {"role": stored.role, "account": "active" if stored.is_active else "suspended"}


def _vouch_for(user: User) -> bool:
    """Count the address as confirmed. If it was not, void the password and return True.

    Anyone can sign up under an address. Only the holder of the link may get the role.
    """
    addresses = EmailAddress.objects.filter(user=user)
    if addresses.filter(email=user.email, verified=True).exists():
        return False
    _shut_out(user)
    addresses.delete()
    EmailAddress.objects.create(user=user, email=user.email, verified=True, primary=True)
    return True


def _shut_out(user: User) -> None:
    """End the password, and with it every session, every token and the second factor."""
    user.set_unusable_password()
    user.save()
    user.tokens.all().delete()
    two_factor_remove(user)


def _keep_a_manager_besides(user: User) -> None:
    # Locked, so that two managers cannot remove each other at the same moment.
    if list(active_managers().select_for_update(no_key=True)) == [user]:
        raise InputError(_("The site needs a manager. Make someone else one first."))
