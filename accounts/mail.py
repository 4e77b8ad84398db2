"""The e-mail that the site writes itself. allauth sends confirmations and resets."""

from allauth.account.adapter import get_adapter
from django.conf import settings

from accounts.models import Notice


def notice_send(notice_id: int) -> None:
    wanted = Notice.objects.filter(user__mail_notices=True, user__is_active=True)
    if notice := wanted.select_related("user").filter(pk=notice_id).first():
        context = {"notice": notice, "site_url": settings.SITE_URL}
        get_adapter().render_mail("accounts/email/notice", notice.user.email, context).send()
