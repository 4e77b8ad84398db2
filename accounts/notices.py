"""Telling people what happened."""

from django.conf import settings
from django.db import transaction

from accounts.models import Notice, User
from accounts.people import active_managers
from accounts.tasks import mail_notice


@transaction.atomic
def notify(user: User, text: str, url: str) -> None:
    """Store a notice that leads to the path `url`. The text must hold no hidden place."""
    if user.deleted_at:
        return
    notice = Notice.objects.create(user=user, text=str(text), url=url)
    if settings.SENDS_MAIL and user.mail_notices:
        # A row in this transaction, so the worker sees it only after the commit.
        mail_notice.defer(notice_id=notice.pk)


def notify_managers(text: str, url: str) -> None:
    for manager in active_managers():
        notify(manager, text, url)
