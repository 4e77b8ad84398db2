from allauth.account.forms import default_token_generator
from allauth.account.models import EmailAddress
from allauth.account.utils import user_pk_to_url_str
from django.conf import settings
from django.core.exceptions import ValidationError
from django.db import transaction
from django.urls import reverse

from accounts.models import User
from fieldfare.errors import InputError


@transaction.atomic
def user_add(*, email: str, role: str, name: str = "") -> User:
    """Add a person whose address the caller vouches for, or set the role of one who exists."""
    email = email.strip().lower()
    user = User.objects.filter(email=email).first() or User(email=email)
    if not EmailAddress.objects.filter(email=email, verified=True).exists():
        # Anyone can sign up under an address. Only the holder of the link may get the role.
        user.set_unusable_password()
    user.role = role
    user.name = name or user.name
    try:
        user.full_clean()
    except ValidationError as error:
        raise InputError(f"{email} cannot be added: {' '.join(error.messages)}") from error
    user.save()
    EmailAddress.objects.update_or_create(
        user=user, email=email, defaults={"verified": True, "primary": True}
    )
    return user


def password_link(user: User) -> str:
    """Return a link that sets the password. It works once, within three days."""
    key = {"uidb36": user_pk_to_url_str(user), "key": default_token_generator.make_token(user)}
    return settings.SITE_URL + reverse("account_reset_password_from_key", kwargs=key)
