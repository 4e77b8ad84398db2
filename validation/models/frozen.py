from django.conf import settings
from django.db import models
from django.urls import reverse

from occurrences.models import StudyArea

LONGEST_TITLE = 200


class FrozenReport(models.Model):
    """An area's accuracy on one day. The database refuses any change but to its link."""

    area = models.ForeignKey(StudyArea, models.PROTECT, related_name="frozen_reports")
    title = models.CharField(max_length=LONGEST_TITLE)
    created_at = models.DateTimeField()
    created_by = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+"
    )
    taxa = models.JSONField(help_text="Each map's figures and inputs. It holds no location.")
    token = models.CharField(max_length=43, blank=True, help_text="Empty unless it is shared.")

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["token"], condition=~models.Q(token=""), name="frozen_report_token_unique"
            )
        ]

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("frozen_report", args=[self.pk])

    @property
    def shared_path(self) -> str | None:
        return reverse("shared_report", args=[self.token]) if self.token else None
