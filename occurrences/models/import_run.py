from typing import Any

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from occurrences.models.sync import Sync

SKIPPED_ROWS_SHOWN = 10
COUNTS = ("read", "created", "updated", "unchanged")


class ImportRun(models.Model):
    """One import of one file, or of one batch from a service, with the fate of every row."""

    file_name = models.TextField()
    source = models.CharField(max_length=20)
    dataset = models.TextField(blank=True, default="", help_text="Within which its ids count.")
    sync = models.ForeignKey(Sync, models.SET_NULL, null=True, related_name="runs")
    vouched = models.BooleanField(help_text="Rows that carry no status were taken as verified.")
    started_by = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+"
    )
    created_at = models.DateTimeField(auto_now_add=True)
    columns = models.JSONField(default=dict, help_text="Each field's header.")
    stated = models.JSONField(default=list, help_text="The values on which it spoke in full.")
    guessed_encoding = models.CharField(max_length=20, blank=True, default="")

    read = models.IntegerField()
    created = models.IntegerField(default=0)
    updated = models.IntegerField(default=0)
    unchanged = models.IntegerField(default=0)
    unverified = models.IntegerField(default=0, help_text="Of the rows that were not skipped.")
    skipped = models.JSONField(default=dict, help_text="How many rows, for each reason.")
    hidden = models.IntegerField(default=0, help_text="Reports whose place a skipped row withheld.")
    added_taxa = models.JSONField(default=list)

    undone_at = models.DateTimeField(null=True)
    removed = models.IntegerField(default=0)
    restored = models.IntegerField(default=0)
    kept_reviewed = models.IntegerField(default=0)
    kept_changed = models.IntegerField(default=0, help_text="By a later import.")

    def __str__(self) -> str:
        return self.file_name

    def get_absolute_url(self) -> str:
        return reverse("import", args=[self.pk])

    @property
    def skipped_count(self) -> int:
        return sum(self.skipped.values())

    @property
    def can_be_undone(self) -> bool:
        """What a later import had changed comes free when that one is undone."""
        if self.undone_at:
            return self.kept_changed > 0
        return self.created + self.updated + self.hidden > 0

    def tally(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in ("id", *COUNTS, "skipped")}

    def undo_tally(self) -> dict[str, int]:
        names = ("id", "removed", "restored", "kept_reviewed", "kept_changed")
        return {name: getattr(self, name) for name in names}

    def headline(self) -> str:
        counts = {name: getattr(self, name) for name in COUNTS} | {"skipped": self.skipped_count}
        line = ngettext("Read %(read)s row: ", "Read %(read)s rows: ", self.read) + _(
            "%(created)s created, %(updated)s updated, "
            "%(unchanged)s unchanged, %(skipped)s skipped."
        )
        return line % {name: f"{count:,}" for name, count in counts.items()}

    def remarks(self) -> list[str]:
        lines = _counted(
            (_("Not verified, so they neither train nor test a map: %s."), self.unverified),
            (_("Now hidden, because their source withholds the place: %s."), self.hidden),
        )
        if self.created and "first_day" not in self.stated:
            lines.append(_("No column was read as the date, so these reports cannot test a map."))
        if self.guessed_encoding:
            line = _(
                "The file does not name its encoding, and was read as %s. If its accented letters "
                "look wrong, undo this import and give the encoding."
            )
            lines.append(line % self.guessed_encoding)
        return lines

    def first_skipped(self) -> list[SkippedRow]:
        return list(SkippedRow.objects.filter(run=self).order_by("row")[:SKIPPED_ROWS_SHOWN])

    def summary(self) -> list[str]:
        """Say what became of the rows, in a few lines."""
        return [self.headline(), *self.remarks(), *map(str, self.first_skipped())]

    def undo_summary(self) -> list[str]:
        line = _("Undone: %(removed)s removed, %(restored)s restored.")
        return [
            line % {"removed": f"{self.removed:,}", "restored": f"{self.restored:,}"},
            *_counted(
                (_("Kept, because they were reviewed or added to here: %s."), self.kept_reviewed),
                (_("Kept, because a later import changed them: %s."), self.kept_changed),
            ),
        ]


def _counted(*lines: tuple[str, int]) -> list[str]:
    return [line % f"{count:,}" for line, count in lines if count]


class SkippedRow(models.Model):
    run = models.ForeignKey(ImportRun, models.CASCADE, related_name="skipped_rows")
    row = models.IntegerField()
    reason = models.TextField()
    detail = models.TextField()

    def __str__(self) -> str:
        return _("Skipped row %(row)s: %(detail)s") % {"row": self.row, "detail": self.detail}


class ImportChange(models.Model):
    """What an import overwrote in one report, kept so that it can be undone."""

    pk = models.CompositePrimaryKey("run", "observation")
    # These are written in bulk, where checked keys would double the time.
    run = models.ForeignKey(
        ImportRun, models.CASCADE, related_name="+", db_index=False, db_constraint=False
    )
    observation = models.ForeignKey(
        "occurrences.Observation", models.CASCADE, related_name="+", db_constraint=False
    )
    before = models.JSONField(help_text="The earlier value of each column that changed.")

    def __str__(self) -> str:
        return f"change to {self.observation} by {self.run}"
