from django.db import models
from django.utils.translation import gettext_lazy as _


class Taxon(models.Model):
    name = models.TextField(_("scientific name"))
    key = models.TextField(unique=True, help_text="The same for every spelling of the name.")
    common_name = models.TextField(_("common name"), blank=True)
    group = models.TextField(
        _("group"),
        blank=True,
        help_text=_("Taxa that the same people look for. They give each other's background."),
    )
    notes = models.TextField(_("identification notes"), blank=True)
    sensitive = models.BooleanField(_("sensitive"), default=False)
    invasive = models.BooleanField(_("invasive"), default=False)

    class Meta:
        ordering = ["name"]

    def __str__(self) -> str:
        return self.name

    @property
    def label(self) -> str:
        return f"{self.common_name} ({self.name})" if self.common_name else self.name
