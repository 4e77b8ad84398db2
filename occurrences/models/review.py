import uuid

from django.conf import settings
from django.db import models
from django.db.models import Q
from django.utils.translation import gettext_lazy as _

from occurrences.models.observation import Observation, Status

SETTLED = (Status.VERIFIED, Status.REJECTED)
# Reviews that are in force: neither undone, nor themselves an undoing.
STANDING = Q(undone_by__isnull=True, undoes__isnull=True)


class Decision(models.TextChoices):
    VERIFIED = "verified", _("Verified")
    REJECTED = "rejected", _("Not accepted")
    REIDENTIFIED = "reidentified", _("Re-identified")
    ASKED = "asked", _("Question")
    UNDONE = "undone", _("Undone")


class Review(models.Model):
    """An expert's decision on one revision of a report. The database refuses to change one."""

    observation = models.ForeignKey(Observation, models.PROTECT, related_name="reviews")
    revision = models.IntegerField()
    reviewer = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    decision = models.CharField(max_length=12, choices=Decision)
    comment = models.TextField(blank=True)
    created_at = models.DateTimeField(auto_now_add=True)

    batch = models.UUIDField(
        default=uuid.uuid4, db_index=True, help_text="Shared by the reviews of one bulk decision."
    )
    undoes = models.OneToOneField(
        "self", models.PROTECT, null=True, blank=True, related_name="undone_by"
    )
    vote = models.CharField(
        max_length=10, blank=True, default="", help_text="The status that the expert stands for."
    )
    verdict = models.CharField(
        max_length=10, blank=True, default="", help_text="The experts' verdict after this review."
    )
    former_verdict = models.CharField(max_length=10, blank=True, default="")
    # Neither is a key, because a taxon may be merged away and a review cannot follow it.
    taxon_name = models.TextField(blank=True, default="", help_text="After this review.")
    former_taxon_id = models.BigIntegerField(null=True, blank=True)

    class Meta:
        ordering = ["id"]
        indexes = [
            models.Index(
                fields=["observation"], condition=Q(decision="asked"), name="review_questions"
            )
        ]

    def __str__(self) -> str:
        return f"{self.observation}: {self.decision}"

    @property
    def awaits_agreement(self) -> bool:
        return bool(self.vote) and self.verdict not in SETTLED


class Comment(models.Model):
    """A remark on a report, by its observer or by an expert in scope. Only they see it."""

    observation = models.ForeignKey(Observation, models.PROTECT, related_name="comments")
    author = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    text = models.TextField()
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return f"comment {self.pk}"


class ReviewPolicy(models.Model):
    """The site's rules for review, in at most one row."""

    two_must_agree = models.BooleanField(_("Two experts must agree on each report"), default=False)

    def __str__(self) -> str:
        return "review policy"

    @classmethod
    def current(cls) -> ReviewPolicy:
        return cls.objects.first() or cls(pk=1)
