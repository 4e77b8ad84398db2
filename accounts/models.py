from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.db import models
from django.db.models.functions import Lower
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _


class Role(models.TextChoices):
    """Each role may do all that those before it may."""

    VOLUNTEER = "volunteer", _("Volunteer")
    EXPERT = "expert", _("Expert")
    MANAGER = "manager", _("Manager")


class User(AbstractBaseUser):
    email = models.EmailField(_("e-mail address"), unique=True)
    name = models.CharField(_("public name"), max_length=80, blank=True)
    role = models.CharField(_("role"), max_length=10, choices=Role, default=Role.VOLUNTEER)
    is_active = models.BooleanField(default=True)
    joined_at = models.DateTimeField(auto_now_add=True)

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
        return self.name or gettext("Member %(number)s") % {"number": self.pk}

    def has_role(self, role: Role) -> bool:
        return self.is_active and Role.values.index(self.role) >= Role.values.index(role)

    @property
    def is_expert(self) -> bool:
        return self.has_role(Role.EXPERT)

    @property
    def is_manager(self) -> bool:
        return self.has_role(Role.MANAGER)
