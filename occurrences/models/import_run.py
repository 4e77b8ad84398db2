from typing import Any

from django.conf import settings
from django.db import models
from django.utils.translation import gettext as _

SKIPPED_ROWS_SHOWN = 10


class ImportRun(models.Model):
    """One import of one file, with the fate of every row."""

    file_name = models.TextField()
    source = models.CharField(max_length=20)
    vouched = models.BooleanField(help_text="Rows that carry no status were taken as verified.")
    started_by = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+"
    )
    created_at = models.DateTimeField(auto_now_add=True)

    read = models.IntegerField()
    created = models.IntegerField(default=0)
    updated = models.IntegerField(default=0)
    unchanged = models.IntegerField(default=0)
    unverified = models.IntegerField(default=0, help_text="Of the rows that were not skipped.")
    skipped = models.JSONField(default=dict, help_text="How many rows, for each reason.")

    def __str__(self) -> str:
        return self.file_name

    def tally(self) -> dict[str, Any]:
        names = ("read", "created", "updated", "unchanged", "skipped")
        return {name: getattr(self, name) for name in names}

    def headline(self) -> str:
        counts = {**self.tally(), "skipped": sum(self.skipped.values())}
        line = _(
            "Read %(read)s rows: %(created)s created, %(updated)s updated, "
            "%(unchanged)s unchanged, %(skipped)s skipped."
        )
        return line % {name: f"{count:,}" for name, count in counts.items()}

    def summary(self) -> list[str]:
        """Say what became of the rows, in a few lines."""
        lines = [self.headline()]
        if self.unverified:
            line = _("%(count)s are not verified, so they neither train nor test a map.")
            lines.append(line % {"count": f"{self.unverified:,}"})
        lines += map(str, SkippedRow.objects.filter(run=self).order_by("row")[:SKIPPED_ROWS_SHOWN])
        return lines


class SkippedRow(models.Model):
    run = models.ForeignKey(ImportRun, models.CASCADE, related_name="skipped_rows")
    row = models.IntegerField()
    reason = models.TextField()
    detail = models.TextField()

    def __str__(self) -> str:
        return _("Skipped row %(row)s: %(detail)s") % {"row": self.row, "detail": self.detail}
