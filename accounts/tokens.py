"""Tokens for the API."""

import hashlib
import secrets

from django.utils import timezone
from django.utils.translation import gettext as _
from rest_framework.authentication import TokenAuthentication
from rest_framework.exceptions import AuthenticationFailed
from rest_framework.request import Request

from accounts.models import Token, User


def _digest(secret: str) -> str:
    # The secret is 256 random bits, so a slow hash would add nothing.
    return hashlib.sha256(secret.encode()).hexdigest()


def token_create(*, user: User, name: str) -> str:
    """Return the secret, which cannot be had again."""
    secret = f"fieldfare_{secrets.token_urlsafe(32)}"
    Token.objects.create(user=user, name=name, digest=_digest(secret))
    return secret


class BearerAuthentication(TokenAuthentication):
    keyword = "Bearer"

    def authenticate_credentials(self, key: str) -> tuple[User, Token]:
        live = Token.objects.select_related("user").filter(user__is_active=True)
        token = live.filter(digest=_digest(key)).first()
        if not token:
            raise AuthenticationFailed(_("This token is unknown, revoked or suspended."))
        today = timezone.localdate()
        if token.last_used_on != today:
            Token.objects.filter(pk=token.pk).update(last_used_on=today)
        return token.user, token

    def authenticate_header(self, request: Request) -> str | None:
        """Answer a bad token with 401, and leave a browser that is signed out its 403."""
        return self.keyword if "Authorization" in request.headers else None
