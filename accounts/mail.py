"""Sending e-mail, and owning up when it fails."""

import logging
from typing import Any

from allauth.account.adapter import get_adapter
from django.conf import settings
from django.core.mail import EmailMultiAlternatives
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.template.loader import render_to_string
from django.utils.deprecation import MiddlewareMixin

from accounts.models import Notice
from fieldfare.errors import FieldfareError

logger = logging.getLogger(__name__)


class MailError(FieldfareError):
    """The mail server could not be reached, or refused the message."""


def mail_send(template: str, address: str, context: dict[str, Any]) -> None:
    """Send `template`_message.txt under the subject in `template`_subject.txt."""
    site = {"site_name": settings.SITE_NAME, "site_url": settings.SITE_URL}
    text = get_adapter().render_mail(template, address, site | context)
    message = EmailMultiAlternatives(text.subject, text.body, text.from_email, text.to)
    if settings.SITE_LOGO:
        page = render_to_string("accounts/email/with_logo.html", site | {"text": text.body})
        message.attach_alternative(page, "text/html")
    try:
        message.send()
    except OSError as error:
        logger.error("An e-mail could not be sent: %s", error)
        raise MailError(f"The e-mail could not be sent: {error}") from error


def notice_send(notice_id: int) -> None:
    wanted = Notice.objects.filter(user__mail_notices=True, user__is_active=True)
    if notice := wanted.select_related("user").filter(pk=notice_id).first():
        mail_send("accounts/email/notice", notice.user.email, {"notice": notice})


class MailFailureMiddleware(MiddlewareMixin):
    """Tells someone who is waiting for an e-mail that none is coming."""

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if isinstance(error, MailError):
            return render(request, "accounts/mail_failed.html", status=503)
        return None
