from django.conf import settings
from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils.translation import gettext

from models_app.models import Layer, State
from threats.models.layer import WorldLayer


class ThreatVersion(models.Model):
    """One trained threat model. The database allows only its state to change."""

    number = models.IntegerField(primary_key=True)
    state = models.CharField(max_length=10, choices=State)
    created_at = models.DateTimeField(auto_now_add=True)
    created_by = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+"
    )

    cutoff = models.IntegerField(null=True, help_text="The last year of its assessments.")
    recipe = models.JSONField()
    world_layers = models.ManyToManyField(WorldLayer, related_name="+")
    area_layers = models.ManyToManyField(Layer, related_name="+")
    trained_on = ArrayField(models.BigIntegerField(), help_text="Taxa, which can never test it.")
    folder = models.TextField(help_text="The fitted model. It holds training taxa's centroids.")
    summary = models.JSONField(help_text="Its evaluation.")

    class Meta:
        ordering = ["-number"]
        constraints = [
            models.UniqueConstraint(
                fields=["state"], condition=Q(state="current"), name="one_current_threat_model"
            )
        ]

    def __str__(self) -> str:
        return gettext("Threat model %(number)s") % {"number": self.number}

    def get_absolute_url(self) -> str:
        return reverse("threat_model", args=[self.pk])

    @property
    def tss(self) -> float | None:
        return self.summary["methods"][self.summary["method"]]["tss"]
