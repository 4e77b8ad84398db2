import re

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.core.exceptions import ValidationError
from django.db import models
from django.db.models.functions import Lower
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _


class Role(models.TextChoices):
    """Each role may do all that those before it may."""

    VOLUNTEER = "volunteer", _("Volunteer")
    EXPERT = "expert", _("Expert")
    MANAGER = "manager", _("Manager")


def validate_public_name(name: str) -> None:
    # Browsers fill an address into such a field unasked.
    if re.search(r"\S@\S+\.\w", name):
        raise ValidationError(_("Everyone sees this name, so it cannot be an e-mail address."))


class User(AbstractBaseUser):
    email = models.EmailField(_("e-mail address"), unique=True)
    name = models.CharField(
        _("public name"), max_length=80, blank=True, validators=[validate_public_name]
    )
    role = models.CharField(_("role"), max_length=10, choices=Role, default=Role.VOLUNTEER)
    is_active = models.BooleanField(default=True)
    joined_at = models.DateTimeField(auto_now_add=True)
    agreed_at = models.DateTimeField(null=True, blank=True, help_text="To the site's terms.")
    deleted_at = models.DateTimeField(null=True, blank=True)
    mail_notices = models.BooleanField(_("Send me notices by e-mail"), default=True)

    objects = BaseUserManager["User"]()

    USERNAME_FIELD = EMAIL_FIELD = "email"

    class Meta:
        constraints = [
            models.CheckConstraint(
                condition=models.Q(email=Lower("email")), name="email_lowercase"
            ),
            models.CheckConstraint(condition=models.Q(role__in=Role.values), name="role_known"),
        ]

    def __str__(self) -> str:
        """Return what others see, which is never the e-mail address."""
        if self.deleted_at:
            return gettext("A former member")
        return self.name or gettext("Member %(number)s") % {"number": self.pk}

    def has_role(self, role: Role) -> bool:
        return self.is_active and Role.values.index(self.role) >= Role.values.index(role)

    def unread_notices(self) -> models.QuerySet[Notice]:
        return self.notices.filter(read=False)

    @property
    def is_expert(self) -> bool:
        return self.has_role(Role.EXPERT)

    @property
    def is_manager(self) -> bool:
        return self.has_role(Role.MANAGER)


class Notice(models.Model):
    """Something that a person is told in the site, and by e-mail if they wish."""

    user = models.ForeignKey(User, models.CASCADE, related_name="notices")
    text = models.TextField()
    url = models.TextField(help_text="A path on this site.")
    read = models.BooleanField(default=False)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return self.text


class Token(models.Model):
    """Lets a program use the API as its owner. Only a digest of the secret is kept."""

    user = models.ForeignKey(User, models.CASCADE, related_name="tokens")
    name = models.CharField(_("name"), max_length=80)
    digest = models.CharField(max_length=64, unique=True)
    created_at = models.DateTimeField(auto_now_add=True)
    last_used_on = models.DateField(null=True, blank=True)

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return self.name


class Terms(models.Model):
    """One wording of the site's terms. Old ones stay, to show what each person agreed to."""

    text = models.TextField()
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return f"terms {self.pk}"


class AuditEntry(models.Model):
    """One change of a role, a setting or a map in use. A trigger refuses updates and deletes."""

    class Change(models.TextChoices):
        ROLE = "role", _("Role")
        SETTING = "setting", _("Setting")
        PROMOTION = "promotion", _("Promotion")

    class Via(models.TextChoices):
        PAGE = "page", _("on a page")
        API = "api", _("through the API")
        JOB = "job", _("in a job")
        COMMAND = "command", _("by a command on the server")
        AUTOMATIC = "automatic", _("by the site, under its policy")

    at = models.DateTimeField(auto_now_add=True)
    kind = models.CharField(max_length=10, choices=Change)
    via = models.CharField(max_length=10, choices=Via)
    actor = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    login = models.TextField(blank=True, help_text="On the server, of whoever ran the command.")
    person = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    subject = models.TextField(blank=True, help_text="What changed, unless it is a person.")
    before = models.JSONField()
    after = models.JSONField()

    class Meta:
        verbose_name_plural = "audit entries"

    def __str__(self) -> str:
        return self.subject or str(self.person)

    def changes(self) -> list[tuple[str, object, object]]:
        return [
            (name.replace("_", " "), self.before[name], new) for name, new in self.after.items()
        ]
