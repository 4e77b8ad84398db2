"""The site's terms, and people's consent to them."""

from django.conf import settings
from django.db import transaction
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.audit import Change, audit
from accounts.models import Notice, Terms, User


def terms_text() -> str:
    if latest := Terms.objects.order_by("pk").last():
        return latest.text
    return render_to_string("accounts/default_terms.txt", {"site_name": settings.SITE_NAME}).strip()


def has_agreed(user: User) -> bool:
    """Say whether the person has agreed to the terms as they now stand."""
    return bool(user.agreed_at and not Terms.objects.filter(created_at__gt=user.agreed_at).exists())


def terms_agree(user: User) -> None:
    user.agreed_at = timezone.now()
    user.save(update_fields=["agreed_at"])


@transaction.atomic
def terms_replace(text: str) -> None:
    """Store a new wording, and ask everyone who agreed to an earlier one to agree to it."""
    text = text.replace("\r\n", "\n")
    if text == terms_text():
        return
    audit(Change.SETTING, "The site's terms", {"text": terms_text()}, {"text": text})
    Terms.objects.create(text=text)
    request, url = _("The terms have changed. Please read them and agree."), reverse("terms")
    Notice.objects.filter(url=url, read=False).delete()
    members = User.objects.filter(is_active=True, agreed_at__isnull=False)
    Notice.objects.bulk_create(
        Notice(user_id=pk, text=request, url=url) for pk in members.values_list("pk", flat=True)
    )
