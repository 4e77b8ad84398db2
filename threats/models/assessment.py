from django.conf import settings
from django.db import models
from django.db.models import Q
from django.utils.translation import gettext_lazy as _

from occurrences.models import Taxon


class Reason(models.TextChoices):
    """Why an assessment is not its taxon's standing one. The library gives these words."""

    AMBIGUOUS = "ambiguous", _("The name has several meanings")
    HETEROTYPIC = "heterotypic_synonym", _("The name is now part of another taxon")
    CONFLICTING = "conflicting", _("Another of the same year disagrees")
    SUPERSEDED = "superseded", _("Another assessment replaces it")
    UNMATCHED = "unmatched", _("No taxon here has the name")


class AssessmentImport(models.Model):
    file_name = models.TextField()
    read = models.IntegerField()
    created = models.IntegerField()
    skipped = models.JSONField(help_text="Rows, by reason.")
    names_digest = models.TextField(help_text="Of the site's names when it was last matched.")
    imported_by = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+"
    )
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.file_name


class Assessment(models.Model):
    """A row of a file as it was written, and the taxon that its name means today."""

    source = models.ForeignKey(AssessmentImport, models.CASCADE, related_name="assessments")
    row = models.IntegerField()
    digest = models.CharField(max_length=64, unique=True)
    name = models.TextField()
    key = models.TextField(db_index=True)
    category = models.CharField(max_length=2)
    criteria = models.TextField(blank=True)
    year = models.IntegerField(null=True)
    assessment_id = models.TextField(blank=True)
    source_taxon_id = models.TextField(blank=True)

    chosen = models.ForeignKey(
        Taxon, models.SET_NULL, null=True, related_name="+", help_text="By a manager."
    )
    taxon = models.ForeignKey(Taxon, models.SET_NULL, null=True, related_name="assessments")
    by_synonym = models.BooleanField(db_default=False)
    reason = models.TextField(choices=Reason, blank=True, db_default=Reason.UNMATCHED.value)
    candidates = models.JSONField(null=True, help_text="What a doubtful name may mean.")

    is_derived = True  # It does not keep a taxon whose import is undone.

    class Meta:
        indexes = [models.Index(fields=["taxon"], condition=Q(reason=""), name="standing")]

    def __str__(self) -> str:
        return f"{self.name}: {self.category}"
